"""When two people's names are the same, and a username for one who has none."""

import unicodedata
from collections import Counter
from collections.abc import Callable

from tournaments.roster.cells import clean

MAX_STEM_LENGTH = 40


def name_key(name: str) -> str:
    return unicodedata.normalize("NFKC", clean(name).replace("\u2019", "'").casefold())


class Usernames:
    """Gives out names such as ada.lovelace, ada.lovelace2 and 李雷. `key` says which are the same."""

    def __init__(self, taken: set[str], key: Callable[[str], str]) -> None:
        self.taken = taken
        self.key = key
        self.tried: Counter[str] = Counter()

    def derive(self, name: str) -> str:
        stem = self._stem(name)
        while True:
            self.tried[stem] += 1
            username = stem if self.tried[stem] == 1 else f"{stem}{self.tried[stem]}"
            if (key := self.key(username)) not in self.taken:
                self.taken.add(key)
                return username

    def _stem(self, name: str) -> str:
        # The small form of a dotted capital I is two characters, which nobody would type.
        lower = unicodedata.normalize("NFKC", name).replace("İ", "i").lower()
        joined = lower.replace("'", "").replace("\u2019", "")
        words = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in joined).split()
        stem = ".".join(words)[:MAX_STEM_LENGTH].rstrip(".")
        return stem if any(map(str.isalnum, self.key(stem))) else "player"
