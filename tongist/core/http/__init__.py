"""What every page and download shares."""
