"""What is made from a tournament for others to read."""
