"""Seats as people count them. Events and the API number them from 0."""

_ORDINALS = ("1st", "2nd", "3rd", "4th", "5th", "6th")


def nth_seat(seat: int) -> str:
    """An ordinal, so that nobody takes it for the API's number."""
    return f"{_ORDINALS[seat]} seat" if 0 <= seat < len(_ORDINALS) else "unknown seat"
