"""Makes a database that was put back to a backup fit to be served. Nothing else may be using it."""

from datetime import timedelta
from typing import NamedTuple

from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext_noop

from games.services import recovery as games
from tongist.accounts.services import recovery as accounts
from tongist.core import heartbeat
from tongist.core.db.transactions import write_transaction
from tongist.core.models import Heartbeat
from tournaments.log import lines
from tournaments.models import Dispute, Table, TableGame, Tournament
from tournaments.services.base import journal
from tournaments.services.base.locking import locked
from tournaments.services.play import progress
from tournaments.services.play.tables import table_phrase


class Recovered(NamedTuple):
    tournament_games: int
    friendly_games: int
    dropped_mail: int


def recover(*, pause: bool = False, revoke_tokens: bool = False) -> Recovered:
    with write_transaction():
        accounts.end_logins()
        if revoke_tokens:
            accounts.revoke_all_tokens()
        dropped_mail = accounts.drop_waiting_mail()
        last_served = Heartbeat.objects.values_list("at", flat=True).first() or timezone.now()
        # From this beat until a server starts is an outage, which the new games' clocks get back.
        lost = max(heartbeat.beat() - last_served, timedelta())
        Dispute.objects.filter(status=Dispute.Status.OPEN).update(
            lapses_at=F("lapses_at") + lost, lapse_since=last_served + lost
        )
        replayed = 0
        under_way = [Tournament.Status.RUNNING, Tournament.Status.PAUSED]
        for id_ in list(Tournament.objects.filter(status__in=under_way).values_list("id", flat=True)):
            with locked(id_) as tournament:
                replayed += _replay(tournament, pause)
        return Recovered(replayed, games.replay_friendlies(), dropped_mail)


def _replay(tournament: Tournament, pause: bool) -> int:
    journal.record(
        None,
        tournament,
        "restored",
        gettext_noop("The server was restored from a backup"),
        line=lines.ServerRestored(),
    )
    if pause and tournament.status == Tournament.Status.RUNNING:
        tournament.status = Tournament.Status.PAUSED
        tournament.save(update_fields=["status"])
        journal.record(
            None,
            tournament,
            "paused",
            gettext_noop("Paused the tournament after the restore"),
            line=lines.TournamentPaused(),
        )
    replayed = 0
    unfinished = TableGame.objects.filter(table__tournament=tournament, game__ended_at=None)
    for link in unfinished.with_stage():
        if games.void(link.game_id):
            link.void, link.cause, link.rated = True, TableGame.Cause.RESTORED, False
            link.save(update_fields=["void", "cause", "rated"])
            Table.objects.filter(id=link.table_id).update(announced=False)
            template = gettext_noop("Set aside the unfinished game at {}, to be replayed with new cards")
            journal.record(None, tournament, "replayed_after_restore", template, table_phrase(link.table))
            replayed += 1
    progress.advance_locked(tournament)
    return replayed
