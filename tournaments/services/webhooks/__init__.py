"""Sends a league's logs to its webhooks, as signed JSON or as chat messages."""
