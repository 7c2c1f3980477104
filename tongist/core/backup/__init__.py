"""Copies a whole installation: into a backup, out of one, and from SQLite to PostgreSQL.

A backup holds rows, not a database file. So one format serves both databases, and nobody can put it in place
by hand and serve games whose cards have been seen.
"""
