"""Where a game stands in its tournament."""

from collections.abc import Collection
from typing import NamedTuple
from uuid import UUID

from django.db.models import Count, F, Q
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from tournaments.models import Table, TableGame


class Whereabouts(NamedTuple):
    table: Table
    number: int | None  # among its table's games; None once it has been set aside
    why_void: str

    @property
    def games(self) -> int:
        return self.table.round.stage.games_per_table

    @property
    def part(self) -> str:
        """Empty where a table plays only one game."""
        if self.number is None:
            return pgettext("a game", "set aside")
        return (
            _("game {number} of {games}").format(number=self.number, games=self.games)
            if self.games > 1
            else ""
        )

    def __str__(self) -> str:
        return ", ".join(filter(None, (self.table.tournament.name, self.table.round.name, self.part)))


def of_games(games: Collection[UUID]) -> dict[UUID, Whereabouts]:
    """Friendly games are left out."""
    so_far = Count("table__games", filter=Q(table__games__void=False, table__games__id__lte=F("id")))
    links = TableGame.objects.filter(game__in=games).select_related("table__tournament__league")
    return {
        link.game_id: Whereabouts(link.table, None if link.void else link.so_far, link.why_void)
        for link in links.with_stage().annotate(so_far=so_far)
    }
