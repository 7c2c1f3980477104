"""An account's part in tournaments: exporting and erasing it."""
