"""The two ways in which a check fails."""

from games.translation import gettext as _


class Unreadable(Exception):
    """The input is not what it should be at all, so nothing in it was checked."""


class Fault(Exception):
    """`seq` is the first event that does not hold. `reason` is a sentence, and may name hidden cards."""

    def __init__(self, seq: int, reason: str) -> None:
        super().__init__(_("Event {seq}: {reason}").format(seq=seq, reason=reason))
        self.seq = seq
        self.reason = reason
