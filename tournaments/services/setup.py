"""Creating a tournament and changing its settings."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Model

from games.engine.rules import MIN_PLAYERS
from games.services.creation import rules_for
from tongist.accounts.models import User
from tongist.core.db import write_transaction
from tongist.core.problems import Invalid, Problem
from tournaments import access
from tournaments.models import Stage, Tournament
from tournaments.services.locking import locked

# A clock by default, so that a player who walks away cannot stall the event.
DEFAULT_TURN_SECONDS = 60


def create_tournament(actor: User, stages: Sequence[Mapping[str, Any]], **settings: Any) -> Tournament:
    if not actor.is_staff:
        raise Problem(403, "forbidden", "Only an organiser may create a tournament.")
    with write_transaction():
        return _save(Tournament(organiser=actor), stages, settings)


def change_tournament(
    actor: User, tournament: Tournament, stages: Sequence[Mapping[str, Any]], **settings: Any
) -> Tournament:
    access.require_organiser(actor, tournament)
    with locked(tournament.id) as tournament:
        require_open(tournament)
        tournament.stages.all().delete()
        return _save(tournament, stages, settings)


def require_open(tournament: Tournament) -> None:
    if tournament.status != Tournament.Status.OPEN:
        raise Problem(409, "already_started", "This tournament has already started.")


def _save(
    tournament: Tournament, stages: Sequence[Mapping[str, Any]], settings: Mapping[str, Any]
) -> Tournament:
    for name, value in settings.items():
        setattr(tournament, name, value)
    tournament.rules = {"turn_seconds": DEFAULT_TURN_SECONDS, **tournament.rules}
    _clean(tournament, "")
    tournament.save()
    if len(stages) != 1:
        raise Invalid("stages", "Give one stage.")
    stage = Stage(tournament=tournament, number=1, **stages[0])
    _clean(stage, "stages.0.")
    _check_stage(tournament, stage)
    stage.save()
    return tournament


def _check_stage(tournament: Tournament, stage: Stage) -> None:
    if stage.advance_per_table is None:
        stage.advance_per_table = stage.table_size // 2
    if stage.advance_per_table >= stage.table_size:
        raise Invalid(
            "stages.0.advance_per_table",
            f"Every table must drop a player, so at most {stage.table_size - 1} can go on.",
        )
    # Odd numbers and absences can leave a table of any smaller size.
    for players in range(stage.table_size, MIN_PLAYERS - 1, -1):
        rules_for(tournament.rules, players)


def _clean(row: Model, path: str) -> None:
    try:
        row.clean_fields()
    except ValidationError as error:
        field, reasons = next(iter(error.message_dict.items()))
        raise Invalid(path + field, " ".join(reasons)) from None
