"""A tournament's control room, and all that is done from it."""
