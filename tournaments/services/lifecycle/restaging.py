"""Changing the stages of a tournament that has started. The caller holds the lock."""

from collections.abc import Sequence
from typing import NamedTuple

from django.utils.translation import gettext_noop

from games.translation import phrase
from tongist.accounts.models import User
from tongist.core.problems import Invalid, Problem
from tournaments.formats import stages as pure_stages
from tournaments.formats.preview import preview
from tournaments.formats.registry import format_of
from tournaments.log import restaging
from tournaments.models import Round, Stage, Table, TableGame, Tournament
from tournaments.models.settings import declared_settings
from tournaments.services.base import journal, log, reading
from tournaments.services.notify import notices
from tournaments.services.play import draft_upkeep, matches, seating, table_rows


class Outlook(NamedTuple):
    """Of the stage in play."""

    stage: int
    published: int  # rounds
    rounds: int
    fewest: int | None  # None if its number of rounds is fixed


def outlook(tournament: Tournament) -> Outlook:
    competition = reading.published_competition(tournament)
    number = max(number for number, record in enumerate(competition.stages, start=1) if record.groups)
    latest = reading.tables_of(tournament).filter(round__stage__number=number).last()
    published = latest.round.number if latest else 0
    fewest = max(1, published - bool(latest and _can_be_dropped(latest.round)))
    is_flexible = format_of(competition.stages[number - 1].settings).follows_standings
    rounds = pure_stages.round_count(competition, number)
    return Outlook(number, published, rounds, fewest if is_flexible else None)


def make_way(actor: User, tournament: Tournament, stages: Sequence[Stage]) -> None:
    """Refuses stages that would change what was played, and takes away the rounds that they do not have."""
    new = [{name: getattr(stage, name) for name in declared_settings(Stage)} for stage in stages]
    state = log.state_of(tournament.id)
    if new == list(tournament.stages.values(*declared_settings(Stage))):
        return
    if tournament.under_way:
        seating.require_no_gaps(tournament, but_for_feeders=True)
        latest, current = reading.current_round(tournament), restaging.stage_in_play(state)
        assert latest is not None  # The start seats one.
        if not latest.published and latest.stage.number > len(new):
            draft_upkeep.remove_draft(latest)
        elif latest.published and latest.stage.number == current <= len(new) and latest.number > 1:
            settings = state.stages[current - 1] | {"rounds": new[current - 1]["rounds"]}
            count = max(restaging.rounds_by_group(state, current, settings).values())
            if count == latest.number - 1 and _drop(actor, tournament, latest):
                state = log.state_of(tournament.id)
    if refusal := restaging.why_not_restaged(state, new):
        raise Invalid(*refusal)
    try:
        preview([reading.settings_of(tournament, stage) for stage in stages], len(state.seeding))
    except pure_stages.Unworkable as unworkable:
        raise Problem(409, unworkable.code, str(unworkable)) from None


def _can_be_dropped(round_: Round) -> bool:
    """Whether a published round has had no card dealt and no result, other than a bye's."""
    tables = round_.tables.exclude(status=Table.Status.VOID)
    return (
        round_.number > 1
        and format_of(round_.stage).follows_standings
        and tables.exists()
        and not tables.filter(status=Table.Status.FINISHED).exclude(source=Table.Source.BYE).exists()
        and not tables.filter(games__game__round__gt=0).exists()
    )


def _drop(actor: User, tournament: Tournament, round_: Round) -> bool:
    tables = list(round_.tables.exclude(status=Table.Status.VOID))
    # Locked, or a last `ready` could deal a table between looking at it and taking it away.
    list(matches.open_games(tables).select_for_update(no_key=True))
    if not _can_be_dropped(round_):
        return False
    matches.set_games_aside(actor, tables, TableGame.Cause.DROPPED)
    table_rows.discard(tournament, tables, "dropped", actor)
    journal.record(
        actor,
        tournament,
        "round_dropped",
        gettext_noop("Dropped {}, which was published"),
        round_.name_phrase,
    )
    text = phrase("The organiser has dropped {round}. Its tables are not played.", round=round_.name_phrase)
    notices.tell_entrants(tournament, phrase("{round} is dropped", round=round_.name_phrase), text)
    return True
