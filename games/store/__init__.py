"""A game's stored events: `writer` appends to them, and `history` reads and replays them."""
