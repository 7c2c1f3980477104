"""Leagues, their seasons and ratings, and audits."""
