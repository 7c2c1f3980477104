"""Seating rounds, opening tables, recording results and correcting them."""
