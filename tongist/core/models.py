from django.db import models


class Heartbeat(models.Model):
    """The last moment at which some web process could take a move. There is one row."""

    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Heartbeat at {self.at}"


class Outage(models.Model):
    """A gap between heartbeats: time in which nobody could move."""

    started_at = models.DateTimeField()
    ended_at = models.DateTimeField(db_index=True)
    announced = models.BooleanField(default=False, db_index=True)

    def __str__(self) -> str:
        return f"Outage from {self.started_at} to {self.ended_at}"
