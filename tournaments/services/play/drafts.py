"""Brings a draft up to date and keeps the work that was done on it. The caller holds the lock."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

import msgspec
from django.db.models import Max
from django.utils.translation import gettext_noop

from tournaments.formats import swaps
from tournaments.formats.swaps import Swap
from tournaments.formats.values import EntryId, Seating
from tournaments.log.words import MOST_NAMED
from tournaments.models import Entry, Round, Side, Table, Tournament
from tournaments.services.base import journal

MENDED = "draft_mended"
KEPT = gettext_noop("The swap of {} and {} is kept")
UNDONE = gettext_noop("The swap of {} and {} is undone, as it no longer fits the seating")
Seated = dict[Table, tuple[EntryId, ...]]


def mend(tournament: Tournament, draft: Round, computed: Sequence[Seating]) -> None:
    """Seats `computed`, with the swaps, excuses, pauses and times that still apply."""
    before, made = _seated_in(draft), swaps_in(draft, computed)
    seatings, kept = swaps.made_again(computed, made)
    _store(draft, kept)
    standing = _as_seatings({table: at for table, at in before.items() if table.status != Table.Status.VOID})
    if list(map(_place, standing)) == list(map(_place, seatings)) and len(standing) == len(before):
        return
    entries = {str(entry.id): entry for entry in Entry.objects.filter(tournament=tournament)}
    after = _write(draft, before, seatings, entries)
    for table in _tables_of(after, {entry for swap in kept for entry in (swap.first, swap.second)}):
        table.rematches = rematches_at(table)
        table.save(update_fields=["rematches"])
    if draft.edited:
        teller = _Teller(tournament, draft, entries)
        teller.of_seats(before, after)
        teller.of_swaps(made, kept)
        teller.of_times(before, after)


def swaps_in(draft: Round, computed: Sequence[Seating]) -> list[Swap]:
    if draft.swaps is not None:
        return msgspec.convert(draft.swaps, list[Swap])
    return swaps.between(computed, seatings_in(draft)) if draft.edited else []


def note_swap(draft: Round, first: EntryId, second: EntryId) -> None:
    """Before the rows change. Swapping the same two straight back leaves no swap."""
    if draft.swaps is None and draft.edited:
        return
    made, (__, swap) = swaps_in(draft, ()), swaps.swapped(seatings_in(draft), first, second)
    assert swap is not None  # The caller has found both.
    undoes = made and {made[-1].first, made[-1].second} == {first, second}
    _store(draft, made[:-1] if undoes else [*made, swap])


def seatings_in(draft: Round) -> list[Seating]:
    return _as_seatings(_seated_in(draft))


def changes_to(round_: Round) -> list[str]:
    """In words and in order, what has been mended in a draft since it was last seated afresh."""
    if round_.published or not round_.edited:
        return []
    rows = round_.tournament.journal.select_related("actor", "reason", "tournament")
    since = rows.filter(action__in=("round_seated", "reseated")).aggregate(last=Max("id"))["last"] or 0
    latest_first = list(rows.filter(action=MENDED, id__gt=since).order_by("-id"))
    told: dict[tuple[str, ...], str] = {}
    for row, line in zip(latest_first, journal.lines(latest_first), strict=True):
        about = KEPT if row.template == UNDONE else row.template  # Only a swap's latest fate is still true.
        told.setdefault((about, *(subject[1] for subject in row.subjects)), line.text)
    return list(told.values())[::-1]


def rematches_at(table: Table) -> int:
    earlier = Side.objects.filter(
        entry__in=table.sides.values("entry"),
        table__round__stage=table.round.stage,
        table__status=Table.Status.FINISHED,
        absent=False,
    ).values_list("entry_id", "table_id")
    return len({frozenset((a, b)) for (a, here), (b, there) in combinations(earlier, 2) if here == there})


def _store(draft: Round, made: list[Swap]) -> None:
    draft.swaps = msgspec.to_builtins(made, order="deterministic")
    draft.save(update_fields=["swaps"])


def _seated_in(draft: Round) -> Seated:
    """With the tables that a correction took away, which wait here as void."""
    seated = defaultdict(list)
    for table, entry in Side.objects.filter(table__round=draft).values_list("table", "entry"):
        seated[table].append(str(entry))
    return {table: tuple(seated[table.id]) for table in draft.tables.all()}


def _as_seatings(seated: Seated) -> list[Seating]:
    return [Seating(at.number, entries, at.label, at.rematches, at.group) for at, entries in seated.items()]


def _place(seating: Seating) -> tuple[object, ...]:
    return seating.group, seating.number, seating.label, seating.entries


def _tables_of(seated: Seated, entries: set[EntryId]) -> list[Table]:
    return [table for table, at_table in seated.items() if not entries.isdisjoint(at_table)]


def _write(
    draft: Round, before: Seated, seatings: Sequence[Seating], entries: dict[EntryId, Entry]
) -> Seated:
    """A table goes on as the one that has most of its entries, and so keeps its id and its time."""
    was_at = {entry: table for table, at_table in before.items() for entry in at_table}
    shared: dict[tuple[int, Table], int] = defaultdict(int)
    for index, seating in enumerate(seatings):
        for entry in was_at.keys() & seating.entries:
            shared[index, was_at[entry]] += 1
    heirs: dict[int, Table] = {}
    free = set(before)
    for index, table in sorted(shared, key=lambda pair: (-shared[pair], pair[0], pair[1].number)):
        if index not in heirs and table in free:
            heirs[index] = table
            free.remove(table)
    rows = {table.id: table for table in draft.tables.all()}  # copies, so that `before` stays as it was
    excused = set(Side.objects.filter(table__round=draft, excused=True).values_list("entry", flat=True))
    after: Seated = {}
    for index, seating in enumerate(seatings):
        new = Table(tournament_id=draft.stage.tournament_id, round=draft, starts_at=draft.starts_at)
        table = rows[heirs[index].id] if index in heirs else new
        table.group, table.number, table.label = seating.group, seating.number, seating.label
        table.rematches, table.status = seating.rematches, Table.Status.SEATED
        after[table] = seating.entries
    draft.tables.all().delete()
    Table.objects.bulk_create(after)
    Side.objects.bulk_create(
        Side(
            table=table,
            position=position,
            entry=entry,
            player_id=entry.player_id,
            partner_id=entry.partner_id,
            excused=entry.id in excused,
        )
        for table, at_table in after.items()
        for position, entry in enumerate(entries[id_] for id_ in at_table)
    )
    return after


class _Teller:
    """Writes to the journal. Entries are its subjects, so that an erased name leaves no trace there."""

    def __init__(self, tournament: Tournament, draft: Round, entries: dict[EntryId, Entry]) -> None:
        self.tournament, self.draft, self.entries = tournament, draft, entries

    def of_seats(self, before: Seated, after: Seated) -> None:
        then, now = (
            {entry: frozenset(at_table) for at_table in seated.values() for entry in at_table}
            for seated in (before, after)
        )
        moved = [entry for entry in now if entry in then and now[entry] != then[entry]]
        self._list(
            gettext_noop("No longer in the draft of {}: {}"), [entry for entry in then if entry not in now]
        )
        self._list(gettext_noop("Now in the draft of {}: {}"), [entry for entry in now if entry not in then])
        self._list(gettext_noop("Now with other opponents in {}: {}"), moved)
        if then == now and set(before.values()) != set(after.values()):
            self._say(gettext_noop("The order of seats in {} has changed"), self.draft.name_phrase)

    def of_swaps(self, made: Sequence[Swap], kept: Sequence[Swap]) -> None:
        for swap in made:
            fate = KEPT if swap in kept else UNDONE
            self._say(fate, self.entries[swap.first], self.entries[swap.second])

    def of_times(self, before: Seated, after: Seated) -> None:
        for table, at_table in before.items():
            if table.starts_at == self.draft.starts_at:
                continue
            if table not in after:
                self._list(
                    gettext_noop("A table of {} is gone, and its own time with it. It seated: {}"), at_table
                )
            elif set(after[table]) != set(at_table):
                self._list(gettext_noop("A table of {} keeps its own time, and now seats: {}"), after[table])

    def _list(self, template: str, ids: Iterable[EntryId]) -> None:
        if listed := [self.entries[id_] for id_ in ids]:
            named, rest = listed[:MOST_NAMED], len(listed) - MOST_NAMED
            self._say(journal.listing(template, len(named), more=rest), self.draft.name_phrase, *named)

    def _say(self, template: str, *subjects: object) -> None:
        journal.record(None, self.tournament, MENDED, template, *subjects)
