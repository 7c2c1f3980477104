"""A tournament's signed bundle, and the `verify` command. Nothing here needs Django or a database."""
