"""A tournament's rows as the pure formats take them, and as people read them."""

from itertools import groupby
from typing import Any

import msgspec
from django.db.models import Prefetch, QuerySet

from tournaments.formats.standings import standings
from tournaments.formats.values import Field, Outcome, Result, Settings
from tournaments.models import Side, Stage, Table, TableGame, Tournament


def field_of(stage: Stage) -> Field:
    rows = (
        Side.objects.filter(table__round__stage=stage, table__status=Table.Status.FINISHED)
        .order_by("table__round__number", "table__number", "position")
        .values_list(
            "table__round__number", "table__number", "entry_id", "place", "score", "tricks", "absent"
        )
    )
    results = tuple(
        Result(*key, tuple(Outcome(str(row[2]), row[3] or 1, *row[4:]) for row in sides))
        for key, sides in groupby(rows, key=lambda row: (row[0], row[1]))
    )
    return Field(Settings(stage.table_size, stage.advance_per_table or 1), tuple(stage.field), results)


def standings_of(tournament: Tournament) -> list[dict[str, Any]]:
    names = {str(id_): name for id_, name in tournament.entries.values_list("id", "player__username")}
    field = field_of(tournament.stages.get())
    field = msgspec.structs.replace(field, entries=field.entries or tuple(names))
    return [{**msgspec.structs.asdict(row), "player": names[row.entry]} for row in standings(field)]


def tables_of(tournament: Tournament) -> QuerySet[Table]:
    return (
        Table.objects.filter(round__stage__tournament=tournament)
        .select_related("round__stage")
        .prefetch_related(
            Prefetch("sides", Side.objects.select_related("entry__player")),
            Prefetch("games", TableGame.objects.select_related("game")),
        )
    )
