"""A tournament as a whole: its settings, start, pause, end and recovery."""
