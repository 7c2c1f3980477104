"""Words about a game, apart from its rules. Pure, like the engine."""
