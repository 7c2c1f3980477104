"""Keeps each league's ratings equal to a replay of its games in the order in which they ended."""

STARTING_VALUE = 1500.0
