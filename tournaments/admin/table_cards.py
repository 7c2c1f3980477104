"""A table as the control room shows it."""

from typing import NamedTuple

from django.db.models import Case, QuerySet, When

from games.engine.state import Status as GameStatus
from games.models import Game
from tournaments.models import Round, Side, Table, Tournament
from tournaments.services import reading, seating


class Card(NamedTuple):
    table: Table
    sides: list[Side]
    games: list[Game]
    open_game: Game | None
    waits_for: list[str]
    paused: bool

    @property
    def unfinished(self) -> bool:
        return self.table.status in seating.UNFINISHED

    @property
    def undealt(self) -> bool:
        return self.unfinished and not (self.open_game and self.open_game.round)

    @property
    def excusable(self) -> bool:
        return self.undealt or any(side.absent and not side.excused for side in self.sides)


def tables_in(tournament: Tournament, round_: Round) -> QuerySet[Table]:
    """Finished tables come last, so that the first page shows what the round is waiting for."""
    return (
        reading.tables_of(tournament, drafts=True)
        .filter(round=round_)
        .prefetch_related("games__game__seats__player")
        .order_by(Case(When(status=Table.Status.FINISHED, then=1), default=0), "group", "number")
    )


def card_of(tournament: Tournament, table: Table) -> Card:
    games = [link.game for link in table.games.all()]
    open_game = next((game for game in games if game.ended_at is None), None)
    sides = sorted(table.sides.all(), key=lambda side: (side.absent, side.place or 0))
    paused = table.status in seating.UNFINISHED and (
        table.paused or tournament.status == Tournament.Status.PAUSED
    )
    return Card(table, sides, games, open_game, _waits_for(open_game), paused)


def _waits_for(game: Game | None) -> list[str]:
    if game is None or game.status == GameStatus.PAUSED:
        return []
    players = [seat.player for index, seat in enumerate(game.seats.all()) if game.awaited >> index & 1]
    return [player.display_name or player.username for player in players]
