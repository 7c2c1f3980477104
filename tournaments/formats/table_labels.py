"""A bracket's labels are stored and logged in English. This finds the words for the reader."""

import re

from games.translation import Phrase, gettext_noop, joined, phrase

_LABELS = {
    gettext_noop("Final"),
    gettext_noop("Semi-final"),
    gettext_noop("Quarter-final"),
    gettext_noop("Third place"),
    gettext_noop("Winners' final"),
    gettext_noop("Losers' final"),
    gettext_noop("Grand final"),
    gettext_noop("Grand final reset"),
    gettext_noop("Round of {number}"),
    gettext_noop("Winners' round {number}"),
    gettext_noop("Losers' round {number}"),
}


def label_phrase(label: str) -> Phrase:
    """A label that is not one of ours, or is blank, reads as it is."""
    number = re.search(r"\d+$", label)
    message = f"{label[: number.start()]}{{number}}" if number else label
    if message not in _LABELS:
        return joined([label])
    return phrase(message, number=int(number[0])) if number else phrase(message)
