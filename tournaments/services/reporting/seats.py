"""Who acts at a table."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from django.db.models import Q
from django.utils.translation import gettext as _

from games.engine.rules import Rules
from games.services.creation import rules_for
from tongist.accounts.models import User
from tongist.core.problems import Problem
from tournaments.models import Entry, Side, Table, Tournament
from tournaments.services.base.locking import locked, require_not_ended


class Seat(NamedTuple):
    table: Table
    entry: Entry
    account: User  # the member of the entry whom the log names


def seat_of(table: Table, account: User) -> Seat:
    own = Q(entry__player=account) | Q(entry__partner=account)
    side = Side.objects.filter(own, table=table).select_related("entry").first()
    if side is None:
        raise Problem(403, "not_seated", _("Only a player at this table may do that."))
    return Seat(table, side.entry, account)


@contextmanager
def sitting(seat: Seat) -> Iterator[Tournament]:
    """Locks the tournament, and reads the table again, since a swap or a correction may have come first."""
    with locked(seat.table.tournament_id) as tournament:
        if not tournament.tables.filter(id=seat.table.id).exclude(status=Table.Status.VOID).exists():
            raise Problem(409, "table_gone", _("This table has been seated again. Look up your new one."))
        seat.table.refresh_from_db()
        seat.table.tournament = tournament
        now = seat_of(seat.table, seat.account).entry
        if now != seat.entry or now.status == Entry.Status.DISQUALIFIED:
            raise Problem(403, "not_seated", _("You no longer play at this table."))
        yield tournament


def require_in_play(table: Table) -> None:
    if table.status == Table.Status.FINISHED:
        raise Problem(
            409,
            "table_finished",
            _("This table has its result, and only a referee can change it. If it is wrong, dispute it."),
        )
    require_not_ended(table.tournament)
    if table.status != Table.Status.PLAYING:
        raise Problem(409, "table_not_open", _("This table has not opened yet."))


def sides_at(table: Table) -> list[Side]:
    return list(Side.objects.filter(table=table).select_related("entry", "player", "partner"))


def ids_of(sides: list[Side]) -> list[str]:
    return [str(side.entry_id) for side in sides]


def rules_at(table: Table, sides: int) -> Rules:
    tournament = table.tournament
    return rules_for(tournament.rules, max(sides, 2) * (2 if tournament.teams else 1))
