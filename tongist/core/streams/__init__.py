"""Server-sent events that hold no thread or database connection while they wait."""
