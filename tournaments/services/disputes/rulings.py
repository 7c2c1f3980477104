"""A referee's ruling on a tournament's game, and a preview of all that it would change."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop

from games.models import Game
from games.translation import phrase
from tongist.accounts.models import User
from tongist.core.db.transactions import write_transaction
from tongist.core.models import Note
from tongist.core.problems import Problem
from tournaments import access
from tournaments.log.concerns import Concern
from tournaments.models import Dispute, League, Role, Ruling, Table, TableGame, Tournament
from tournaments.services.base import freshness, journal, limits, scopes, stored_results
from tournaments.services.base.freshness import UNCHECKED, Seen, Stale
from tournaments.services.base.locking import locked, require_amendable
from tournaments.services.disputes import dispute_notices, disputes
from tournaments.services.disputes.consequences import Consequences, Snapshot
from tournaments.services.leagues import ratings
from tournaments.services.play import holds, matches, progress, propagation
from tournaments.services.play.tables import table_phrase

KINDS = {
    "dismiss": gettext_lazy("Dismiss the dispute"),
    "adjust_score": gettext_lazy("Adjust a score"),
    "void_round": gettext_lazy("Void the round in play and deal again"),
    "forfeit": gettext_lazy("Forfeit a seat"),
    "reinstate": gettext_lazy("Reinstate a seat"),
    "set_places": gettext_lazy("Set the places"),
    "replay": gettext_lazy("Replay the table as a new game"),
}


_IN_THE_JOURNAL = {
    "dismiss": phrase("dismiss the dispute"),
    "adjust_score": phrase("adjust a score"),
    "void_round": phrase("void the round in play and deal again"),
    "forfeit": phrase("forfeit a seat"),
    "reinstate": phrase("reinstate a seat"),
    "set_places": phrase("set the places"),
    "replay": phrase("replay the table as a new game"),
}


class Proposal(NamedTuple):
    kind: str
    reason: str
    terms: dict[str, Any]  # as `games.services.rulings.terms_of` names them
    dispute: Dispute | None = None
    later_tables: str | None = None  # needed if the ruling reaches tables that have started
    seen: Seen = UNCHECKED  # its digest lists, with spaces between, those of the previews that were shown
    close_disputes: bool = False  # it answers all that are open on the game


def rule(referee: User, game: Game, proposal: Proposal) -> Ruling:
    with _reading_ahead(referee, game, proposal), write_transaction():
        link = _lock(referee, game, proposal)
        seq = _require_own_table_fresh(link, proposal.seen)
        before = Snapshot(link) if proposal.seen.digest else None
        ruling, affected = _apply(referee, link, proposal)
        _require_as_previewed(link, proposal.seen, seq, before, affected)
        propagation.require_choice(affected, proposal.later_tables, may_choose(referee, link, proposal))
        dispute_notices.tell_of_ruling(ruling, link.table)
    return ruling


def preview(referee: User, game: Game, proposal: Proposal) -> Consequences:
    """Makes the ruling, looks, and rolls it back, so that the preview cannot differ from the real thing."""
    with _reading_ahead(referee, game, proposal), write_transaction():
        link = _lock(referee, game, proposal)
        seq = _require_own_table_fresh(link, proposal.seen)
        before = Snapshot(link)
        __, affected = _apply(referee, link, proposal)
        after = Snapshot(link)
        consequences = before.compared_with(after, affected)
        transaction.set_rollback(True)
    return consequences._replace(seq=seq, standings=before.standings_moved(after))


def may_choose(referee: User, link: TableGame, proposal: Proposal) -> bool:
    """A named referee stands in for the organiser, who may be unable to rule."""
    named = proposal.dispute is not None and proposal.dispute.referee_id == referee.id
    return named or access.has_role(referee, link.table.tournament.league_id, Role.ORGANISER)


def _reading_ahead(referee: User, game: Game, proposal: Proposal) -> AbstractContextManager[None]:
    tournament = disputes.link_of(game).table.tournament
    may_rule = disputes.may_rule(referee, tournament, game.id, proposal.dispute)
    return stored_results.read_ahead(tournament) if may_rule else nullcontext()


def _lock(referee: User, game: Game, proposal: Proposal) -> TableGame:
    tournament = disputes.link_of(game).table.tournament
    if proposal.dispute and proposal.dispute.game_id != game.id:
        raise Problem(404, "not_found", _("This game has no such dispute."))
    if disputes.sits_in(referee, game.id):
        raise Problem(
            403, "own_game", _("Nobody rules on a game that they sit in. An organiser can name a referee.")
        )
    # The ratings are brought up to date too, and their lock comes first.
    League.objects.select_for_update(no_key=True).get(id=tournament.league_id)
    with locked(tournament.id):
        if proposal.dispute:
            disputes.require_open(proposal.dispute)
        if not disputes.may_rule(referee, tournament, game.id, proposal.dispute):
            if access.has_role(referee, tournament.league_id, Role.REFEREE):
                access.require_impartial(referee, tournament, disputes.entries_in(game.id), Role.REFEREE)
            raise Problem(403, "forbidden", _("Only a referee or an organiser of this league may do that."))
        # A game that has just ended is recorded first, so that the ruling corrects a settled result.
        progress.advance(tournament.id)
        ratings.catch_up(tournament.league_id)
    return disputes.link_of(game)


def _require_own_table_fresh(link: TableGame, seen: Seen) -> int:
    """Returns the `seq` of the log's last line."""
    tournament = link.table.tournament
    seq = freshness.seq_of(tournament)
    if seen.seq is not None:
        freshness.require_fresh(
            tournament, Seen(seen.seq), seq, scopes.table_concern(link.table).is_touched_by
        )
    return seq


def _require_as_previewed(
    link: TableGame, seen: Seen, seq: int, before: Snapshot | None, affected: list[propagation.Affected]
) -> None:
    """Dealing writes no line, so the consequences are compared too."""
    tournament = link.table.tournament
    reached = Concern(tables={table.where for table in affected})
    freshness.require_fresh(tournament, Seen(seen.seq), seq, reached.is_touched_by)
    if before and before.compared_with(Snapshot(link), affected).digest not in seen.digest.split():
        notes = [_("The ruling would now change something other than its preview showed.")]
        if started := [str(table.label) for table in affected if table.fate is not propagation.Fate.RESEATED]:
            notes.append(
                _("It reaches tables that have started: {started}.").format(
                    started=", ".join(started[: freshness.MOST_TOLD])
                )
            )
        raise Stale(tournament, Seen(seq), notes=notes)


def _apply(referee: User, link: TableGame, proposal: Proposal) -> tuple[Ruling, list[propagation.Affected]]:
    table, tournament, kind = link.table, link.table.tournament, proposal.kind
    if link.void and kind != "dismiss":
        raise Problem(
            409, "game_void", _("This game counts for nothing, so a dispute about it can only be dismissed.")
        )
    if kind != "dismiss":
        require_amendable(tournament)
    if proposal.dispute is None:  # A dispute can always be answered, and those are limited themselves.
        limits.RULINGS.require_room(Ruling.objects.filter(game=link.game_id))
    reason = Note.objects.create(author=referee.id, text=disputes.read_text(proposal.reason, "reason"))
    still_open = disputes.open_at(table).filter(game=link.game_id)
    answered = proposal.dispute or (still_open.first() if proposal.close_disputes else None)
    with propagation.correcting(referee, tournament, table, proposal.later_tables) as affected:
        ruling = matches.rule_on(referee, link, kind, proposal.terms, reason, answered)
        if kind == "set_places":
            _require_absent_last(link)
        if kind != "dismiss":
            cause = TableGame.Cause.RULING if kind == "replay" else ""
            TableGame.objects.filter(id=link.id).update(rated=False, void=bool(cause), cause=cause)
            if table.status == Table.Status.FINISHED:
                matches.step(tournament, Table.objects.filter(id=table.id))
    if answered:
        closed = {"status": Dispute.Status.RULED, "closed_at": timezone.now()}
        Dispute.objects.filter(id=answered.id).update(**closed)
    if proposal.close_disputes:
        disputes.settle(referee, tournament, still_open, reason.text)
    _tell_journal(referee, tournament, table, ruling, affected)
    holds.refresh(tournament)
    progress.advance_locked(tournament)
    ratings.catch_up(tournament.league_id)
    return ruling, affected


def _require_absent_last(link: TableGame) -> None:
    """An entry that never sat down scores nothing and never goes on, whatever place it is given."""
    outcomes = matches.outcomes_of(TableGame.objects.get(id=link.id))
    last_who_came = max((outcome.place for outcome in outcomes if not outcome.absent), default=0)
    if any(outcome.absent and outcome.place <= last_who_came for outcome in outcomes):
        raise Problem(
            409,
            "bad_ruling",
            _(
                "Someone who never sat down stays below those who did. Replay the table, or type in a "
                "walkover."
            ),
        )


def _tell_journal(
    referee: User, tournament: Tournament, table: Table, ruling: Ruling, affected: list[propagation.Affected]
) -> None:
    subjects = table_phrase(table), _IN_THE_JOURNAL[ruling.kind]
    journal.record(
        referee, tournament, "ruled", gettext_noop("Ruled at {}: {}"), *subjects, reason=ruling.reason
    )
    propagation.tell_journal(referee, tournament, affected)
