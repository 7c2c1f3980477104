"""Creating a tournament and changing its settings."""

import secrets
from collections.abc import Mapping, Sequence
from decimal import Decimal, InvalidOperation
from typing import Any

from games.engine.rules import MIN_PLAYERS
from games.services.creation import rules_for
from tongist.accounts.models import User
from tongist.core.db import write_transaction
from tongist.core.problems import Invalid
from tournaments import access
from tournaments.formats.values import TIE_BREAKS
from tournaments.models import Entry, League, Role, Stage, Tournament
from tournaments.services import entries, journal, leagues, reading, times
from tournaments.services.checks import fill
from tournaments.services.locking import acting
from tournaments.services.stage_settings import read_stages

Stages = Sequence[Mapping[str, Any]]

# A clock by default, so that a player who walks away cannot stall the event.
DEFAULT_TURN_SECONDS = 60
# Results and seatings rest on these, as they do on the stages.
FIXED_AT_START = ("rules", "seeding", "check_in", "place_points", "tie_breaks", "over_the_board")


def create_tournament(
    actor: User, stages: Stages, league: League | None = None, **settings: Any
) -> Tournament:
    with write_transaction():
        if league is None:
            division = settings.get("division")
            league = division.season.league if division else leagues.first_league(actor)
        access.require(actor, league.id, Role.ORGANISER)
        tournament = Tournament(league=league, draw=secrets.randbits(31))
        _fill(tournament, {"rules": {}, **settings})
        tournament.save()
        _save_stages(tournament, stages)
        _check_together(tournament)
        journal.record(actor, tournament, "tournament_created", "Created {}", tournament.name)
    return tournament


def change_tournament(
    actor: User, tournament: Tournament, stages: Stages | None = None, reason: str = "", **settings: Any
) -> Tournament:
    with acting(actor, tournament) as tournament:
        changed = _fill(tournament, settings)
        if tournament.status != Tournament.Status.OPEN:
            for name in [*changed, *(["stages"] if stages is not None else [])]:
                if name in (*FIXED_AT_START, "stages"):
                    raise Invalid(name, "This cannot be changed once the tournament has started.")
        tournament.save()
        if stages is not None or "rules" in changed:
            changed += _save_stages(tournament, stages)
        _check_together(tournament)
        if changed:
            what = ", ".join(name.replace("_", " ") for name in changed)
            journal.record(
                actor, tournament, "settings_changed", "Changed the settings: {}", what, reason=reason
            )
        entries.fill_from_waiting_list(tournament)
    return tournament


def _fill(tournament: Tournament, settings: dict[str, Any]) -> list[str]:
    if "rules" in settings:
        settings["rules"] = {"turn_seconds": DEFAULT_TURN_SECONDS, **settings["rules"]}
    if "place_points" in settings:
        settings["place_points"] = _place_points(settings["place_points"])
    if "tie_breaks" in settings:
        settings["tie_breaks"] = _tie_breaks(settings["tie_breaks"])
    if settings.get("first_round_at"):
        settings["first_round_at"] = times.moment(
            tournament.league, settings["first_round_at"], "first_round_at"
        )
    division = settings.get("division")
    if division and division.season.league_id != tournament.league_id:
        raise Invalid("division", "That division is not in this league.")
    if settings.get("division", tournament.division) != tournament.division:
        for affected in filter(None, (division, tournament.division)):
            if affected.season.closed_at:
                raise Invalid("division", f"{affected.season} has ended, and its table is final.")
    return fill(tournament, settings)


def _save_stages(tournament: Tournament, given: Stages | None) -> list[str]:
    """With None, the stages stay, and are checked against the rules again."""
    before = list(tournament.stages.values(*reading.STAGE_SETTINGS))
    stages = read_stages(tournament, before if given is None else given)
    seats_a_side = 2 if tournament.teams else 1
    largest = max(stage.table_size for stage in stages)
    # Odd numbers and absences can leave a table of any smaller size.
    for seats in range(largest, MIN_PLAYERS * seats_a_side - 1, -seats_a_side):
        rules_for(tournament.rules, seats)
    tournament.stages.all().delete()
    Stage.objects.bulk_create(stages)
    return [] if before == list(tournament.stages.values(*reading.STAGE_SETTINGS)) else ["stages"]


def _check_together(tournament: Tournament) -> None:
    taking_part = tournament.entries.filter(status__in=[Entry.Status.ENTERED, Entry.Status.WAITING])
    if taking_part.filter(partner__isnull=tournament.teams).exists():
        kind = "single players" if tournament.teams else "teams"
        raise Invalid("rules.teams", f"The entries are {kind}. Withdraw them before you change this.")
    times.check_schedule(tournament, sum(stage.rounds or 1 for stage in tournament.stages.all()))


def _place_points(given: Sequence[object]) -> list[str]:
    try:
        points = [Decimal(str(value)) for value in given]
        readable = all(abs(value) <= 10_000 and value == round(value, 2) for value in points)
    except InvalidOperation:
        readable = False
    if not readable or not 2 <= len(points) <= 6:
        raise Invalid("place_points", "Give 2 to 6 numbers, up to 10000 and with two decimals at most.")
    if points != sorted(points, reverse=True) or points[0] == points[-1]:
        raise Invalid(
            "place_points", "Start with first place, and let the points fall from there, as in 3, 2, 1, 0."
        )
    return [f"{value.normalize():f}" for value in points]


def _tie_breaks(given: Sequence[str]) -> list[str]:
    if not set(given) <= set(TIE_BREAKS) or len(set(given)) < len(given):
        raise Invalid("tie_breaks", f"Choose from {', '.join(TIE_BREAKS)}, each once at most.")
    return list(given)
