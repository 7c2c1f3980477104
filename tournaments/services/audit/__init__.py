"""Checks the database against its events. Findings name rows by id, and never hold a card or a name."""
