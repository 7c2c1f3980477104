"""Disputes, rulings and their consequences."""
