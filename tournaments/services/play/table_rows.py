"""Writes a round's tables and takes them away, with their lines in the log. The caller holds the lock."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID, uuid4

from msgspec.structs import astuple

from tongist.accounts.models import User
from tongist.core.db import bulk
from tournaments.formats import stages
from tournaments.formats.values import EntryId, Groups, Seating
from tournaments.log import lines
from tournaments.models import Entry, Round, Side, Stage, Table, Tournament
from tournaments.models.base import InStage
from tournaments.services.base import log, log_parts
from tournaments.services.base.layout import layout_of
from tournaments.services.play import (
    board_results,
    holds,
)


class NewTables(NamedTuple):
    seatings: Sequence[Seating]
    ids: list[UUID]
    write_sides: bulk.Write


def new_tables(tournament: Tournament, seatings: Sequence[Seating]) -> NewTables:
    rows = Entry.objects.filter(tournament=tournament).order_by().values_list("id", "player_id", "partner_id")
    accounts = {str(row[0]): row for row in rows} if seatings else {}
    ids = sorted(uuid4() for __ in seatings)  # An index takes them quicker in order.
    sides = [
        (table, position, *accounts[entry])
        for table, seating in zip(ids, seatings, strict=True)
        for position, entry in enumerate(seating.entries)
    ]
    return NewTables(
        seatings, ids, bulk.inserting(Side, ["table", "position", "entry", "player", "partner"], sides)
    )


def add_tables(
    tournament: Tournament,
    round_: Round,
    new: NewTables,
    groups: Groups | None,
    own_times: Mapping[tuple[int, int], datetime] | None = None,
) -> None:
    """`groups` are the stage's, with its first round."""
    if groups is not None:
        # A later stage's groups are a cut, which is part of the draft.
        set_groups(tournament, round_.stage, groups, tell=not round_.published and round_.stage.number == 1)
    own_times = own_times or {}
    slots = [
        lines.Slot(
            *(str(id_), one.group, one.number, one.label, one.rematches),
            own_times.get((one.group, one.number), round_.starts_at),
        )
        for id_, one in zip(new.ids, new.seatings, strict=True)
    ]
    names = ["tournament", "round", *lines.Slot.__struct_fields__]
    bulk.insert(Table, names, [(tournament.id, round_.id, *astuple(slot)) for slot in slots])
    new.write_sides()
    if round_.published:
        entries = [one.entries for one in new.seatings]
        log.append(tournament, _seated(round_, slots, entries, groups=groups, partial=round_.has_gaps))
    holds.refresh(tournament)


def round_as_it_stands(round_: Round, **more: Any) -> lines.RoundSeated:
    sides = Side.objects.filter(table__round=round_).exclude(table__status=Table.Status.VOID)
    seated = defaultdict(list)
    for table, entry in sides.values_list("table", "entry"):
        seated[table].append(str(entry))
    tables = list(round_.tables.exclude(status=Table.Status.VOID))
    excused = tuple(map(str, sides.filter(excused=True).order_by("entry_id").values_list("entry", flat=True)))
    entries = [tuple(seated[table.id]) for table in tables]
    return _seated(round_, list(map(log_parts.slot, tables)), entries, excused=excused, **more)


def discard(tournament: Tournament, tables: Iterable[Table], cause: lines.Cause, actor: User | None) -> bool:
    """A table that ever had a game is kept as void, since the game refers to it. False if there were none.

    So is a draft's table after a correction, with its time and excuses, until the draft is mended.
    """
    rows = Table.objects.filter(id__in=[table.id for table in tables]).exclude(status=Table.Status.VOID)
    found = rows.exists()
    if found:
        remove(tournament, rows, removals(rows, cause), cause, actor)
    return found


def removals(rows: InStage[Table], cause: lines.Cause) -> list[lines.TablesRemoved]:
    removed = defaultdict(list)
    for at, placed in layout_of(rows.filter(round__published=True)).items():
        games = log_parts.game_heads(placed.table.games.all(), placed.entries)
        removed[at.stage, at.round].append(lines.RemovedTable(at.group, at.number, games))
    return [lines.TablesRemoved(*key, cause, tuple(removed[key])) for key in removed]


def remove(
    tournament: Tournament,
    rows: InStage[Table],
    told: Sequence[lines.TablesRemoved],
    cause: lines.Cause,
    actor: User | None,
) -> None:
    log.append(tournament, *told, by=actor)
    if cause == "correction":
        board_results.rate_again(rows)
    unused = rows.filter(games=None, disputes=None)
    (unused.filter(round__published=True) if cause == "correction" else unused).delete()
    rows.update(status=Table.Status.VOID)


def set_groups(tournament: Tournament, stage: Stage, groups: Groups, *, tell: bool) -> None:
    field = [list(group) for group in groups]
    if tell and field != Stage.objects.values_list("field", flat=True).get(id=stage.id):
        log.append(tournament, lines.StageOpened(stage.number, groups))
    stage.field = field
    stage.save(update_fields=["field"])


def _seated(
    round_: Round, slots: Sequence[lines.Slot], entries: Sequence[tuple[EntryId, ...]], **more: Any
) -> lines.RoundSeated:
    return lines.RoundSeated(
        round_.stage.number,
        round_.number,
        tuple(entries),
        "swapped" in more,
        stages.ALGORITHM,
        tuple(slots),
        starts_at=round_.starts_at,
        **more,
    )
