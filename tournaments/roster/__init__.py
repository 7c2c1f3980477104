"""Reads a roster as spreadsheets save it or people paste it. It knows nothing of accounts or Django."""
