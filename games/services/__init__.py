"""Everything that can be done to a game. The API, the admin and the tasks only call these."""
