"""Finds a person's names in other people's text."""

import re
import unicodedata
from collections.abc import Iterable

LINK = r"https?://\S+"


class Mentions:
    """Whole names only, in any case: `Ann` is not in `Annual`. A link is left as it is."""

    def __init__(self, names: Iterable[str]) -> None:
        forms = {unicodedata.normalize(form, name.strip()) for name in names for form in ("NFC", "NFD")}
        longest_first = sorted(filter(None, forms), key=lambda name: (-len(name), name))
        either = "|".join(map(_whole, longest_first)) or "(?!)"
        self._pattern = re.compile(f"{LINK}|(?P<name>{either})", re.IGNORECASE)

    def are_in(self, text: str) -> bool:
        return any(found["name"] for found in self._pattern.finditer(text))

    def replaced(self, text: str, by: str) -> str:
        return self._pattern.sub(lambda found: by if found["name"] else found[0], text)


def _whole(name: str) -> str:
    before = "" if _is_unspaced(name[0]) else r"(?<!\w)"
    after = "" if _is_unspaced(name[-1]) else r"(?!\w)"
    return before + r"\s+".join(map(re.escape, name.split())) + after


def _is_unspaced(character: str) -> bool:
    """Chinese, Japanese and Korean put no space between a name and what follows it."""
    return unicodedata.east_asian_width(character) == "W"
