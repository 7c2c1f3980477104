"""Where mail sends its reader."""

from uuid import UUID

from django.conf import settings
from django.urls import reverse

from tournaments.models import Table


def of_tournament(tournament: UUID) -> str:
    return _in_full("tournaments:tournament", tournament)


def of_game(game: UUID) -> str:
    return _in_full("games:table", game)


def of_table(table: Table) -> str:
    """Its open game or, with none, its tournament's page, which leads there once it opens."""
    open_games = [link.game_id for link in table.games.all() if link.game.ended_at is None]
    return of_game(open_games[0]) if open_games else of_tournament(table.tournament_id)


def _in_full(page: str, id: UUID) -> str:
    return f"{settings.PUBLIC_URL}{reverse(page, args=[id])}"
