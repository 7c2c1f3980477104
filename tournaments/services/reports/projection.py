"""What the projector shows. It is public, so nothing here tells of a draft."""

from collections.abc import Sequence
from math import ceil
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef
from django.db.models.functions import Lower
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from tournaments.models import Entry, Round, Table, Tournament
from tournaments.services.base import kept_standings
from tournaments.services.base.finding import sort_key
from tournaments.services.play import seating
from tournaments.services.reports import name_index

# The page holds this much of each list, so it goes on cycling with no connection. Longer ones come in parts.
PART = 420
# A 1080p screen takes this many lines that can be read across a room.
LINES = 14
# The longest name that fits in one of three columns.
SHORT_NAME = 18
# A round robin may play several at once.
MOST_ROUNDS = 3
WINNERS = 3


class Row(NamedTuple):
    name: str
    figure: Any  # a table, points, or whether they have checked in
    rank: int | None = None


class Slide(NamedTuple):
    kind: str
    title: str
    rows: Sequence[Row]
    columns: int = 1
    number: int = 1  # among the slides of its list
    of: int = 1

    @property
    def initials(self) -> str:
        """The part of the alphabet that it holds, if it is in that order."""
        first, last = (sort_key(self.rows[at].name)[:1].upper() for at in (0, -1))
        if self.rows[0].rank:
            return ""
        return (
            first
            if first == last
            else pgettext("letters", "{first} to {last}").format(first=first, last=last)
        )


class Projection:
    def __init__(self, tournament: Tournament, part: int) -> None:
        """`part` counts up for ever, and each list starts again once it has run out."""
        self.tournament, self.part = tournament, part
        self.has_parts = False
        self.rounds = self._rounds_in_play() if tournament.under_way else []
        self.slides = self._slides()

    def _slides(self) -> list[Slide]:
        match self.tournament.status:
            case Tournament.Status.OPEN:
                return self._entries()
            case Tournament.Status.CANCELLED:
                return []
            case Tournament.Status.FINISHED:
                return [*self._winners(), *self._standings(_("Final standings"))]
        return [
            *(slide for one in self.rounds for slide in self._seatings(one)),
            *self._standings(_("Standings")),
        ]

    def _rounds_in_play(self) -> list[Round]:
        """With none, the one that opens next."""
        published = Round.objects.filter(stage__tournament=self.tournament, published=True).with_stage()
        tables = Table.objects.filter(round=OuterRef("pk"))
        playing = published.filter(Exists(tables.filter(status=Table.Status.PLAYING))).reverse()
        coming = published.filter(Exists(tables.filter(status__in=seating.UNFINISHED)))
        return list(playing[:MOST_ROUNDS]) or list(coming[:1])

    def _entries(self) -> list[Slide]:
        live = self.tournament.entries.filter(status__in=[Entry.Status.ENTERED, Entry.Status.WAITING])
        named = live.order_by(Lower("name"), "number").values_list("name", "status", "checked_in")
        rows = [
            Row(
                name,
                pgettext("on the waiting list", "Waiting")
                if status == Entry.Status.WAITING
                else self.tournament.check_in and here,
            )
            for name, status, here in named[self._part_of(live.count())]
        ]
        rows.sort(key=lambda row: sort_key(row.name))  # The database knows no accents.
        return _cut("entries", _("Entries"), rows, most_columns=2) or [Slide("entries", _("Entries"), [])]

    def _seatings(self, round_: Round) -> list[Slide]:
        listed = name_index.entries_in(round_)
        rows = []
        for side in name_index.sides_of(round_, listed[self._part_of(len(listed))]):
            table = side.table
            if round_ != self.rounds[0] and table.status != Table.Status.PLAYING:
                continue  # They have gone on, and would read two tables beside their name.
            number = f"{table.group}·{table.number}" if round_.stage.groups > 1 else table.number
            rows.append(Row(side.entry.name, _("Bye") if table.source == Table.Source.BYE else number))
        title = (
            _("{round}: your group and table").format(round=round_.name)
            if round_.stage.groups > 1
            else _("{round}: your table").format(round=round_.name)
        )
        return _cut("seatings", capfirst(title), rows, most_columns=3)

    def _standings(self, title: str) -> list[Slide]:
        if not self.tournament.tables.filter(status=Table.Status.FINISHED).exclude(source="bye").exists():
            return []
        ranking = kept_standings.of(self.tournament).ranked()
        shown = ranking[self._part_of(len(ranking))]
        rows = [Row(entry.name, standing.points, standing.rank) for standing, entry in shown]
        return _cut("standings", title, rows, most_columns=2)

    def _winners(self) -> list[Slide]:
        kept = kept_standings.of(self.tournament)
        best = [one for one in kept.ranked()[:WINNERS] if one.entry.status != Entry.Status.DISQUALIFIED]
        rows = [Row(entry.name, standing.points, standing.rank) for standing, entry in best]
        return [Slide("winners", _("The winners"), rows)] if kept.champion else []

    def _part_of(self, length: int) -> slice:
        self.has_parts |= length > PART
        start = self.part % max(1, ceil(length / PART)) * PART
        return slice(start, start + PART)


def _cut(kind: str, title: str, rows: Sequence[Row], most_columns: int) -> list[Slide]:
    """Into slides of equal length, with as few columns as will do."""
    if not rows:
        return []
    mostly_short = sum(len(row.name) > SHORT_NAME for row in rows) * 5 <= len(rows)
    columns = min(most_columns if mostly_short else 2, ceil(len(rows) / LINES))
    count = ceil(len(rows) / (columns * LINES))
    each = ceil(len(rows) / count)
    return [Slide(kind, title, rows[n * each : (n + 1) * each], columns, n + 1, count) for n in range(count)]
