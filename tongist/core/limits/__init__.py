"""Limits on how often, how many at once and how large."""
