"""Keeps a table from opening while a result that it was seated from is in dispute."""

from tournaments.formats import dependence
from tournaments.models import Dispute, Table, Tournament
from tournaments.services.base import reading
from tournaments.services.base.layout import entries_at, layout_of


def refresh(tournament: Tournament) -> None:
    """The caller holds the lock."""
    disputes = Dispute.objects.filter(table__tournament=tournament, status=Dispute.Status.OPEN)
    unopened, held = tournament.tables.filter(status=Table.Status.SEATED), []
    if disputed := layout_of(tournament.tables.filter(id__in=disputes.values("table"))):
        candidates = {place: placed for place, placed in layout_of(unopened).items() if not placed.started}
        competition = reading.competition_of(tournament)
        depending = dependence.dependents(competition, entries_at(disputed), entries_at(candidates))
        held = [candidates[place].table.id for place in depending]
    tournament.tables.filter(held=True).exclude(id__in=held).update(held=False)
    unopened.filter(id__in=held).update(held=True)
