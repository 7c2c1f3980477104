from tournaments.models.play import Round, Side, Table, TableGame
from tournaments.models.tournament import Entry, Stage, Tournament

__all__ = ["Entry", "Round", "Side", "Stage", "Table", "TableGame", "Tournament"]
