"""Turns the formats' seatings into rounds and tables. The caller holds the tournament's lock."""

from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from tongist.core.problems import Problem
from tournaments.formats import ahead, stages
from tournaments.formats.values import Competition, Groups
from tournaments.models import Round, Table, TableGame, Tournament
from tournaments.models.base import InStage
from tournaments.services.base import journal, reading, times
from tournaments.services.play import start_times, table_rows
from tournaments.services.play.table_rows import NewTables

UNFINISHED = (Table.Status.SEATED, Table.Status.PLAYING)
# A match that is held between two of its games is under way too.
UNDER_WAY = Q(status=Table.Status.PLAYING) | Q(
    Exists(TableGame.objects.filter(table=OuterRef("pk"), void=False)), status=Table.Status.SEATED
)


class Plan(NamedTuple):
    following: stages.NextRound
    tables: NewTables


def is_between_rounds(tournament: Tournament) -> bool:
    return not (
        tournament.tables.filter(status__in=UNFINISHED).exists()
        or Round.objects.filter(Q(has_gaps=True) | Q(published=False), stage__tournament=tournament).exists()
    )


def plan_next_round(tournament: Tournament) -> Plan:
    """It only reads, and needs no lock."""
    last = last_published(tournament)
    return plan_after(tournament, reading.competition_of(tournament), key_of(last) if last else None)


def plan_after(tournament: Tournament, competition: Competition, last: tuple[int, int] | None) -> Plan:
    following = stages.next_round(competition, last)
    return Plan(following, table_rows.new_tables(tournament, following.seatings))


def seat_next_round(tournament: Tournament, plan: Plan) -> Round | None:
    """The whole round at once, so that nobody sees a part of it. None if there is nothing left to play."""
    following = plan.following
    open_skipped(tournament, following)
    if not following.seatings:
        return None
    round_ = Round(stage=tournament.stages.get(number=following.stage), number=following.number)
    _begin(tournament, round_, plan.tables, following.groups)
    return round_


def play_of(tournament: Tournament) -> ahead.Play:
    published = Round.objects.filter(stage__tournament=tournament, published=True)
    rounds = {row[:2]: row[2] for row in published.values_list("stage__number", "number", "has_gaps")}
    waiting = {key for key, has_gaps in rounds.items() if has_gaps}
    return ahead.Play(reading.competition_of(tournament), reading.unfinished_of(tournament), rounds, waiting)


def seat_part(tournament: Tournament, part: ahead.Part, tables: NewTables) -> None:
    stage = tournament.stages.defer("field").get(number=part.stage)
    round_ = stage.seated_rounds.filter(number=part.round).first()
    if round_ is None:
        _begin(tournament, Round(stage=stage, number=part.round, has_gaps=part.partial), tables, None)
        return
    joins_others = round_.tables.exclude(status=Table.Status.VOID).exists()
    if not joins_others:
        times.open_window(tournament, round_)
    round_.has_gaps = part.partial
    round_.save(update_fields=["has_gaps", "starts_at", "window_since", "window_ends_at"])
    own_times = start_times.left_by_correction(tournament, round_)
    if joins_others:
        starts_at, window = start_times.for_latecomers(tournament, round_)
        soonest = window.get("window_ends_at")
        kept = {place: time for place, time in own_times.items() if soonest is None or time > soonest}
        own_times = {(one.group, one.number): starts_at for one in part.seatings if starts_at} | kept
    table_rows.add_tables(tournament, round_, tables, None, own_times)
    if joins_others and window:
        Table.objects.filter(id__in=tables.ids).update(**window)


def _begin(tournament: Tournament, round_: Round, tables: NewTables, groups: Groups | None) -> None:
    round_.published = not tournament.draft_rounds
    times.set_opening(tournament, round_)
    round_.save()
    table_rows.add_tables(tournament, round_, tables, groups)
    if round_.published:
        template = gettext_noop("Seated round {} of stage {}")
    else:
        template = gettext_noop("Seated round {} of stage {}, as a draft")
    journal.record(None, tournament, "round_seated", template, round_.number, round_.stage.number)


def has_more_to_play(tournament: Tournament) -> bool:
    return (
        tournament.tables.filter(status__in=UNFINISHED).exists()
        or with_gaps(tournament).exists()
        or bool(_next_round(tournament, reading.current_round(tournament)).seatings)
    )


def require_no_gaps(tournament: Tournament, *, but_for_feeders: bool = False) -> None:
    """`but_for_feeders` allows a bracket in play to lack the tables that are not fed yet."""
    waiting = list(with_gaps(tournament).with_stage())
    if waiting and but_for_feeders and (latest := reading.current_round(tournament)):
        waiting = [
            one for one in waiting if one.stage != latest.stage or not is_seated_ahead(tournament, one)
        ]
    if waiting:
        raise Problem(
            409,
            "awaiting_replay",
            _(
                "After a correction, tables wait to be seated again. They are once any replayed table has "
                "finished, unless the tournament is paused."
            ),
        )


def is_unopened(round_: Round) -> bool:
    return not round_.tables.filter(UNDER_WAY | Q(status=Table.Status.FINISHED)).exists()


def last_published(tournament: Tournament) -> Round | None:
    return Round.objects.filter(stage__tournament=tournament, published=True).with_stage().last()


def key_of(round_: Round) -> tuple[int, int]:
    return round_.stage.number, round_.number


def is_seated_ahead(tournament: Tournament, round_: Round) -> bool:
    """Whether the tables that it lacks are left to `ahead`."""
    return round_.published and round_.number > 1 and tournament.seats_ahead_in(round_.stage)


def with_gaps(tournament: Tournament) -> InStage[Round]:
    return Round.objects.filter(stage__tournament=tournament, has_gaps=True)


def _next_round(tournament: Tournament, last: Round | None) -> stages.NextRound:
    """It opens the stages on the way that have nothing to play."""
    following = stages.next_round(reading.competition_of(tournament), key_of(last) if last else None)
    open_skipped(tournament, following)
    return following


def open_skipped(tournament: Tournament, following: stages.NextRound) -> None:
    for number, groups in following.skipped.items():
        table_rows.set_groups(tournament, tournament.stages.get(number=number), groups, tell=True)
