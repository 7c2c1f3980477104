"""Leagues, their staff, seasons and ratings."""
