"""Everything that can be done to a tournament. The API, the admin and the tasks only call these."""
