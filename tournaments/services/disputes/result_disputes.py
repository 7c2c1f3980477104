"""Disputes of a result that comes from no game. A referee answers by typing another, or by dismissing."""

from django.utils.translation import gettext as _

from tongist.accounts.models import User
from tongist.core.problems import Problem
from tournaments.models import Dispute, Role, Table
from tournaments.services.base.locking import acting, locked, require_amendable
from tournaments.services.disputes import dispute_reading, disputes
from tournaments.services.play import progress


def is_disputable(table: Table) -> bool:
    """Where a game counts, it is the game that is disputed."""
    from_no_game = table.source in (Table.Source.OVER_THE_BOARD, Table.Source.WALKOVER)
    return (
        table.status == Table.Status.FINISHED and from_no_game and not table.games.filter(void=False).exists()
    )


def open_dispute(player: User, table: Table, reason: str) -> Dispute:
    reason = disputes.read_text(reason, "reason")
    with locked(table.tournament_id) as tournament:
        if not dispute_reading.sides_of(player).filter(table=table).exists():
            raise Problem(403, "not_seated", _("Only a player at this table can dispute its result."))
        table.refresh_from_db()
        require_amendable(tournament)
        if not is_disputable(table):
            if table.games.exists():
                detail = _("This table has no typed or reported result. Dispute its game.")
            else:
                detail = _("This table has no typed or reported result. If a report is wrong, contest it.")
            raise Problem(409, "no_typed_result", detail)
        return disputes.add(player, tournament, table, reason, game=None, round=0, seq=0)


def dismiss(actor: User, dispute: Dispute, reason: str) -> Dispute:
    with acting(actor, dispute.table.tournament, Role.REFEREE) as tournament:
        if dispute.game_id is not None:
            raise Problem(409, "has_game", _("A dispute of a game is dismissed by a ruling on that game."))
        disputes.require_open(dispute)
        words = disputes.read_text(reason, "reason")
        disputes.settle(actor, tournament, Dispute.objects.filter(id=dispute.id), words)
        progress.advance_locked(tournament)
    return dispute
