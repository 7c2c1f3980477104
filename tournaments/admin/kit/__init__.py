"""What the admin's pages are built from."""
