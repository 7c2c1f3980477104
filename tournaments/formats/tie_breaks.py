"""What splits entries that are level on points. A new tie-break is one object in `TIE_BREAKS`.

Finished tournaments are ranked by these whenever they are read, so a released one never changes its meaning.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from games.translation import gettext_noop
from tournaments.formats.registry import FORMATS
from tournaments.formats.tally import Row
from tournaments.formats.values import EntryId, Scoring

Figure = Fraction | int


@dataclass(frozen=True)
class TieBreak:
    name: str  # stored with each tournament, and a field of the standings over REST
    label: str  # it and `meaning` are in English, and translated where they are shown
    meaning: str  # for players
    figure: Callable[[Row], Figure]
    whole: bool = True  # whether the figure is always a whole number
    lowest_first: bool = False

    def merit(self, row: Row) -> Figure:
        """More is better."""
        return -self.figure(row) if self.lowest_first else self.figure(row)


class MutualTieBreak(TieBreak):
    """Its figures are worked out among those who are still tied, so they say nothing across groups."""

    def __init__(
        self, name: str, label: str, meaning: str, among: Callable[[Sequence[Row]], Mapping[EntryId, Figure]]
    ) -> None:
        super().__init__(name, label, meaning, lambda row: row.in_tie.get(name, 0))
        self.among = among

    def count(self, tie: Sequence[Row]) -> None:
        figures = self.among(tie)
        for row in tie:
            row.in_tie[self.name] = figures[row.entry]


def _head_to_head(tie: Sequence[Row]) -> dict[EntryId, int]:
    """A cycle leaves all level."""
    balance = {row.entry: 0 for row in tie}
    for row in tie:
        for beaten in row.tally.beat:
            if beaten in balance:
                balance[row.entry] += 1
                balance[beaten] -= 1
    return balance


TIE_BREAKS: dict[str, TieBreak] = {
    tie_break.name: tie_break
    for tie_break in (
        TieBreak(
            "wins",
            gettext_noop("Wins"),
            gettext_noop("First places. One shared by two is half a win."),
            lambda row: row.tally.wins,
            whole=False,
        ),
        TieBreak(
            "opponents",
            gettext_noop("Opponents' strength"),
            gettext_noop("The average points a round of those you met."),
            lambda row: row.tally.opponents,
            whole=False,
        ),
        MutualTieBreak(
            "head_to_head",
            gettext_noop("Head to head"),
            gettext_noop("Finishes above the others in the tie, less finishes below them."),
            _head_to_head,
        ),
        TieBreak(
            "score",
            gettext_noop("Game score"),
            gettext_noop("Your total score in the games."),
            lambda row: row.tally.score,
        ),
        TieBreak(
            "tricks",
            gettext_noop("Tricks"),
            gettext_noop("All the tricks that you took."),
            lambda row: row.tally.tricks,
        ),
        TieBreak(
            "seed",
            gettext_noop("Seed"),
            gettext_noop("The better seed goes first."),
            lambda row: row.seed,
            lowest_first=True,
        ),
    )
}


def default_order(format_: str, sides: int) -> list[str]:
    """For a tournament that opens with this format, and this many sides at a table.

    In a round robin all meet the same opponents, so their strength differs only by who stayed away. With two
    sides, so may wins, score and tricks: a walkover has no score, and the bye that a leaver gives is no win.
    """
    if not FORMATS[format_].all_play_all:
        return list(Scoring().tie_breaks)
    return ["head_to_head", "seed"] if sides == 2 else ["head_to_head", "wins", "score", "tricks", "seed"]
