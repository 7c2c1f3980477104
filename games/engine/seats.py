"""Seats as people count them. Events and the API number them from 0."""

from games.translation import Phrase, phrase

_SEATS = (
    phrase("1st seat"),
    phrase("2nd seat"),
    phrase("3rd seat"),
    phrase("4th seat"),
    phrase("5th seat"),
    phrase("6th seat"),
)


def seat_phrase(seat: int) -> Phrase:
    """An ordinal, so that nobody takes it for the API's number."""
    return _SEATS[seat] if 0 <= seat < len(_SEATS) else phrase("unknown seat")


def nth_seat(seat: int) -> str:
    return str(seat_phrase(seat))
