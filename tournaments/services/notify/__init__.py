"""The notices that a tournament sends its players."""
