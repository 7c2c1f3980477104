"""Turns the formats' seatings into rounds and tables. The caller holds the tournament's lock."""

from collections.abc import Sequence

from django.db.models import Exists, OuterRef, Q, QuerySet

from tongist.core.problems import Problem
from tournaments.formats import dependence, stages
from tournaments.formats.registry import format_of
from tournaments.formats.values import Competition, Seating
from tournaments.models import Entry, Round, Side, Stage, Table, TableGame, Tournament
from tournaments.services.base import journal, reading, times
from tournaments.services.base.layout import layout_of
from tournaments.services.play import holds

UNFINISHED = (Table.Status.SEATED, Table.Status.PLAYING)
# A match that is held between two of its games is under way too.
UNDER_WAY = Q(status=Table.Status.PLAYING) | Q(
    Exists(TableGame.objects.filter(table=OuterRef("pk"), void=False)), status=Table.Status.SEATED
)


def seat_next_round(tournament: Tournament) -> Round | None:
    """None if there is nothing left to play."""
    following = _next_round(tournament)
    return following and _add_round(tournament, *following)


def has_more_to_play(tournament: Tournament) -> bool:
    return (
        tournament.tables.filter(status__in=UNFINISHED).exists()
        or _with_gaps(tournament).exists()
        or _next_round(tournament) is not None
    )


def fill_next_gaps(tournament: Tournament) -> bool:
    """Seats what a correction took from a round, once all before it has finished. False if none is due."""
    round_ = _with_gaps(tournament).select_related("stage").first()
    if round_ is None:
        return False
    stage = round_.stage
    earlier = Q(round__stage__number__lt=stage.number) | Q(
        round__stage=stage, round__number__lt=round_.number
    )
    if tournament.tables.filter(earlier, status__in=UNFINISHED).exists():
        return False
    competition = reading.competition_of(tournament)
    if round_.number == 1:
        in_stage = layout_of(tournament.tables.filter(round__stage=stage)).values()
        pinned = {entry for placed in in_stage for entry in placed.entries}
        competition = _set_field(competition, stage, dependence.cut_again(competition, stage.number, pinned))
    standing = {
        (at.group, at.number): placed.entries for at, placed in layout_of(round_.tables.all()).items()
    }
    expected = stages.seat_round(competition, stage.number, round_.number)
    if format_of(stage).follows_standings:
        kept_groups = {group for group, _ in standing}
        expected = [table for table in expected if table.group not in kept_groups]
    round_.has_gaps, round_.starts_at = False, times.after_window(tournament, round_.starts_at)
    round_.save(update_fields=["has_gaps", "starts_at"])
    add_tables(tournament, round_, dependence.fill_gaps(expected, standing))
    return True


def seat_again(tournament: Tournament, round_: Round) -> None:
    """For a round none of whose tables has opened. A stage's first round also makes its cut again."""
    if _with_gaps(tournament).exists():
        raise Problem(
            409, "awaiting_replay", "This round is seated again once a replayed table has finished."
        )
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
    untouched = round_ and not round_.published and not round_.edited
    if round_ and untouched and tournament.under_way and not _with_gaps(tournament).exists():
        seat_again(tournament, round_)


def spare_a_bye(tournament: Tournament, leaver: Entry) -> None:
    """Seats an unopened Swiss round again if `leaver`'s going would give someone a bye out of turn."""
    round_ = reading.current_round(tournament)
    if round_ is None or not format_of(round_.stage).follows_standings or not is_unopened(round_):
        return
    others = Side.objects.filter(
        table__in=round_.tables.filter(sides__entry=leaver, status=Table.Status.SEATED),
        entry__status=Entry.Status.ENTERED,
    )
    if others.count() == 1 and not _with_gaps(tournament).exists():
        seat_again(tournament, round_)
        journal.record(
            None, tournament, "reseated", "Seated round {} again without {}", round_.number, leaver
        )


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
    holds.refresh(tournament)


def _with_gaps(tournament: Tournament) -> QuerySet[Round]:
    return Round.objects.filter(stage__tournament=tournament, has_gaps=True)


def _next_round(tournament: Tournament) -> tuple[Stage, int, list[Seating]] | None:
    competition, last = reading.competition_of(tournament), reading.current_round(tournament)
    for stage in Stage.objects.filter(tournament=tournament, number__gte=last.stage.number if last else 1):
        played = last.number if last and last.stage == stage else 0
        if not played:
            competition = _open_stage(competition, stage)
        for number in range(played + 1, stages.round_count(competition, stage.number) + 1):
            if seatings := stages.seat_round(competition, stage.number, number):
                return stage, number, seatings
    return None


def _open_stage(competition: Competition, stage: Stage) -> Competition:
    return _set_field(competition, stage, stages.open_stage(competition, stage.number))


def _set_field(competition: Competition, stage: Stage, groups: dependence.Groups) -> Competition:
    stage.field = [list(group) for group in groups]
    stage.save(update_fields=["field"])
    return dependence.with_groups(competition, stage.number, groups)


def _add_round(tournament: Tournament, stage: Stage, number: int, seatings: Sequence[Seating]) -> Round:
    starts_at = times.opening_time(tournament)
    published = not tournament.draft_rounds
    round_ = Round.objects.create(stage=stage, number=number, published=published, starts_at=starts_at)
    add_tables(tournament, round_, seatings)
    template = "Seated round {} of stage {}" + ("" if published else ", as a draft")
    journal.record(None, tournament, "round_seated", template, number, stage.number)
    return round_
