"""A tournament's log: its lines, their chain, and the state that they fold to. Pure, like the formats."""
