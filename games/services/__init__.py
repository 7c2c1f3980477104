"""Everything that can be done to a game. The API, the admin and the tasks are thin doors to these."""
