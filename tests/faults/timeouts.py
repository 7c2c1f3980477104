"""Judges timeouts by when the service was certainly away, which a busy machine cannot blur."""

from datetime import datetime
from typing import NamedTuple

STARTS_A_CLOCK = ("game_created", "round_dealt", "card_played", "trick_won")
# A client that was told to retry after this long must find its turn still there.
RETRY_SECONDS = 2
SLACK_SECONDS = 0.05


class Timeout(NamedTuple):
    game: str
    seq: int
    started: float
    fired: float

    def outages(self, outages):
        return [(start, end) for start, end in outages if start < self.fired and end > self.started]

    def usable_seconds(self, outages, until):
        lost = sum(max(0, min(end, until) - max(start, self.started)) for start, end in outages)
        return until - self.started - lost


def timeouts_in(records):
    for game, events in records.items():
        for event in events:
            at = datetime.fromisoformat(event["at"]).timestamp()
            if event["type"] in STARTS_A_CLOCK:
                started = at
            elif event["type"] == "turn_timed_out" or event["data"].get("reason") == "absent":
                yield Timeout(game, event["seq"], started, at)


def unjust_timeouts(records, outages, clock_seconds):
    """`outages` holds the start and end of each time in which no move could be made."""
    for timeout in timeouts_in(records):
        where = f"game {timeout.game} timed out at event {timeout.seq}"
        usable = timeout.usable_seconds(outages, timeout.fired)
        if usable < clock_seconds - SLACK_SECONDS:
            yield f"{where}, after only {usable:.2f} s of service"
        for start, end in timeout.outages(outages):
            had_time_left = timeout.usable_seconds(outages, start) < clock_seconds - SLACK_SECONDS
            if had_time_left and timeout.fired < end + RETRY_SECONDS:
                yield f"{where}, {timeout.fired - end:.2f} s after an outage, too soon for a retry"


def unplanned(timeouts, silent_turn):
    """All but the one that a player let happen."""
    game, seq = silent_turn or (None, 0)
    planned = next((timeout for timeout in timeouts if timeout.game == game and timeout.seq > seq), None)
    return [timeout for timeout in timeouts if timeout != planned]
