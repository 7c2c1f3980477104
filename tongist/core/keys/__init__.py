"""The server's signing key, and checking signatures."""
