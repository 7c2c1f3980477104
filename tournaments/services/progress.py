"""Starts a tournament and carries it to its end. Each step locks and does only what is due."""

from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from games.models import Game
from games.services.creation import create_game, rules_for
from tongist.accounts.models import User
from tongist.core.background import nudge
from tongist.core.problems import Problem
from tournaments import access
from tournaments.formats import knockout
from tournaments.formats.values import Seating
from tournaments.models import Round, Side, Stage, Table, TableGame, Tournament
from tournaments.services.locking import locked
from tournaments.services.reading import field_of
from tournaments.services.setup import require_open


def start(actor: User, tournament: Tournament) -> Tournament:
    access.require_organiser(actor, tournament)
    with locked(tournament.id) as tournament:
        require_open(tournament)
        stage = tournament.stages.get()
        stage.field = [str(id_) for id_ in tournament.entries.values_list("id", flat=True)]
        if len(stage.field) < 2:
            raise Problem(409, "too_few_entries", "Enter at least two players before the start.")
        stage.save(update_fields=["field"])
        tournament.status = Tournament.Status.RUNNING
        tournament.save(update_fields=["status"])
        _carry_on(tournament)
    return tournament


def advance(tournament_id: UUID | str) -> None:
    with locked(tournament_id) as tournament:
        if tournament.status == Tournament.Status.RUNNING:
            _carry_on(tournament)


def on_game_ended(game: Game, **kwargs: Any) -> None:
    if game.host is not None:
        nudge("tournaments.advance", str(game.host))


def sweep() -> None:
    for tournament_id in set(_played_out().values_list("round__stage__tournament_id", flat=True)):
        nudge("tournaments.advance", str(tournament_id))


def _played_out() -> QuerySet[Table]:
    still_open = TableGame.objects.filter(table=OuterRef("pk"), game__ended_at=None)
    return Table.objects.filter(~Exists(still_open), status=Table.Status.PLAYING).order_by()


def _carry_on(tournament: Tournament) -> None:
    stage = tournament.stages.get()
    for table in _played_out().filter(round__stage=stage):
        _record_result(table)
    while not Table.objects.filter(round__stage=stage, status=Table.Status.PLAYING).exists():
        number = stage.seated_rounds.count() + 1
        seatings = knockout.seat_round(field_of(stage), number)
        if not seatings:
            tournament.status = Tournament.Status.FINISHED
            tournament.save(update_fields=["status"])
            return
        _seat(tournament, stage, number, seatings)


def _record_result(table: Table) -> None:
    for side, seat in zip(table.sides.all(), table.games.get().game.seats.all(), strict=True):
        side.place, side.score, side.tricks = seat.place or 1, seat.score, seat.tricks
        # An aborted game has no places: nobody sat down to it.
        side.absent = seat.absent or seat.place is None
        side.save()
    table.status = Table.Status.FINISHED
    table.save(update_fields=["status"])


def _seat(tournament: Tournament, stage: Stage, number: int, seatings: list[Seating]) -> None:
    round_ = Round.objects.create(stage=stage, number=number)
    players = {str(entry): player for entry, player in tournament.entries.values_list("id", "player_id")}
    for seating in seatings:
        bye = len(seating.entries) == 1
        status = Table.Status.FINISHED if bye else Table.Status.PLAYING
        table = Table.objects.create(round=round_, number=seating.number, label=seating.label, status=status)
        Side.objects.bulk_create(
            Side(table=table, position=position, entry_id=entry, place=1 if bye else None)
            for position, entry in enumerate(seating.entries)
        )
        if not bye:
            game = create_game(
                [players[entry] for entry in seating.entries],
                rules_for(tournament.rules, len(seating.entries)),
                host=tournament.id,
                start_deadline=timezone.now() + timedelta(seconds=tournament.start_seconds),
            )
            TableGame.objects.create(table=table, game=game)
