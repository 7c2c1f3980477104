"""Turns the formats' seatings into rounds and tables. The caller holds the tournament's lock."""

from collections.abc import Sequence

from django.db.models import Exists, OuterRef, Q
from msgspec.structs import replace

from tournaments.formats import stages
from tournaments.formats.values import Competition, Seating
from tournaments.models import Entry, Round, Side, Stage, Table, TableGame, Tournament
from tournaments.services import journal, reading, times

# A match that is held between two of its games is under way too.
UNDER_WAY = Q(status=Table.Status.PLAYING) | Q(
    Exists(TableGame.objects.filter(table=OuterRef("pk"), void=False)), status=Table.Status.SEATED
)


def seat_next_round(tournament: Tournament) -> Round | None:
    """None if there is nothing left to play."""
    competition, last = reading.competition_of(tournament), reading.current_round(tournament)
    for stage in Stage.objects.filter(tournament=tournament, number__gte=last.stage.number if last else 1):
        played = last.number if last and last.stage == stage else 0
        if not played:
            competition = _open_stage(competition, stage)
        for number in range(played + 1, stages.round_count(competition, stage.number) + 1):
            if seatings := stages.seat_round(competition, stage.number, number):
                return _add_round(tournament, stage, number, seatings)
    return None


def seat_again(tournament: Tournament, round_: Round) -> None:
    """For a round none of whose tables has opened. A stage's first round also makes its cut again."""
    discard(list(round_.tables.exclude(status=Table.Status.VOID)))
    competition, stage = reading.competition_of(tournament), round_.stage
    if round_.number == 1:
        competition = _open_stage(competition, stage)
    add_tables(tournament, round_, stages.seat_round(competition, stage.number, round_.number))
    round_.edited = False
    round_.save(update_fields=["edited"])


def refresh_draft(tournament: Tournament) -> None:
    """Lets a draft follow a change of entries, penalties or results, unless someone has worked on it."""
    round_ = reading.current_round(tournament)
    if tournament.under_way and round_ and not round_.published and not round_.edited:
        seat_again(tournament, round_)


def is_unopened(round_: Round) -> bool:
    return not round_.tables.filter(UNDER_WAY | Q(status=Table.Status.FINISHED)).exists()


def discard(tables: Sequence[Table]) -> None:
    """A table that ever had a game is kept as void, since the game refers to it."""
    rows = Table.objects.filter(id__in=[table.id for table in tables])
    rows.filter(games=None).delete()
    rows.update(status=Table.Status.VOID)


def add_tables(tournament: Tournament, round_: Round, seatings: Sequence[Seating]) -> None:
    rows = Entry.objects.filter(tournament=tournament).values_list("id", "player_id", "partner_id")
    accounts = {str(id_): {"player_id": player, "partner_id": partner} for id_, player, partner in rows}
    tables = Table.objects.bulk_create(
        Table(
            tournament=tournament,
            round=round_,
            group=seating.group,
            number=seating.number,
            label=seating.label,
            rematches=seating.rematches,
            starts_at=round_.starts_at,
        )
        for seating in seatings
    )
    Side.objects.bulk_create(
        Side(table=table, position=position, entry_id=entry, **accounts[entry])
        for table, seating in zip(tables, seatings, strict=True)
        for position, entry in enumerate(seating.entries)
    )


def _open_stage(competition: Competition, stage: Stage) -> Competition:
    groups = stages.open_stage(competition, stage.number)
    stage.field = [list(group) for group in groups]
    stage.save(update_fields=["field"])
    records = list(competition.stages)
    records[stage.number - 1] = replace(records[stage.number - 1], groups=groups)
    return replace(competition, stages=tuple(records))


def _add_round(tournament: Tournament, stage: Stage, number: int, seatings: Sequence[Seating]) -> Round:
    starts_at = times.round_start(tournament, Round.objects.filter(stage__tournament=tournament).count())
    published = not tournament.draft_rounds
    round_ = Round.objects.create(stage=stage, number=number, published=published, starts_at=starts_at)
    add_tables(tournament, round_, seatings)
    template = "Seated round {} of stage {}" + ("" if published else ", as a draft")
    journal.record(None, tournament, "round_seated", template, number, stage.number)
    return round_
