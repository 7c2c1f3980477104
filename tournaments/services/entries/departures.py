"""Leaving a tournament: withdrawal, declining, disqualification and its undoing, and substitution."""

from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from games.services import officiating
from tongist.accounts.models import User
from tongist.accounts.services import hold_unerased
from tongist.core.problems import Invalid, Problem
from tournaments import access
from tournaments.log import due, fold, lines
from tournaments.log.state import State
from tournaments.models import Entry, Role, Side, Table, Tournament
from tournaments.services.base import away_rounds, journal, log
from tournaments.services.base.locking import acting, locked, require_amendable, require_not_ended
from tournaments.services.entries import entries, partners, private_links
from tournaments.services.play import draft_upkeep, matches, progress, reseating, seating


def withdraw(actor: User, entry: Entry, reason: str = "") -> Entry:
    if actor.id not in entry.account_ids:
        access.require(actor, entry.tournament.league_id, Role.ORGANISER)
    return withdraw_whatever_the_role(actor, entry, reason)


def withdraw_whatever_the_role(actor: User, entry: Entry, reason: str = "") -> Entry:
    """For an erasure, which a superuser may order with no role in the league."""
    with locked(entry.tournament_id) as tournament:
        require_not_ended(tournament)
        entry.refresh_from_db()
        if entry.is_live:
            line = lines.EntryWithdrawn(str(entry.id))
            journal.record(
                actor, tournament, "withdrawn", gettext_noop("Withdrew {}"), entry, reason=reason, line=line
            )
            _leave(actor, tournament, entry, Entry.Status.WITHDRAWN)
            partners.tell_of_withdrawal(actor, entry)
    return entry


def decline(actor: User, entry: Entry) -> Entry:
    """Withdraws a team that `actor` was put in by someone else, and tells its other member."""
    with locked(entry.tournament_id) as tournament:
        entry.refresh_from_db()
        if actor.id not in entry.unasked_ids:
            raise Problem(
                403, "forbidden", _("Only a player whom someone else put in this team may decline.")
            )
        require_not_ended(tournament)
        if entry.is_live:
            if not partners.declinable(actor, [entry]):
                raise Problem(
                    409, "already_played", _("You have played for this team. To leave it, withdraw.")
                )
            line = lines.EntryWithdrawn(str(entry.id))
            journal.record(
                actor,
                tournament,
                "declined",
                gettext_noop("Declined to play for {}, which withdraws it"),
                entry,
                line=line,
            )
            _leave(actor, tournament, entry, Entry.Status.WITHDRAWN)
            partners.tell_of_declining(actor, entry)
    return entry


def disqualify(actor: User, entry: Entry, reason: str) -> Entry:
    """The entry is ranked last. Its opponents keep what they won against it."""
    journal.require_reason(reason)
    with acting(actor, entry.tournament) as tournament:
        require_amendable(tournament)
        access.require_impartial(actor, tournament, [entry.id], Role.ORGANISER)
        entry.refresh_from_db()
        if entry.status != Entry.Status.DISQUALIFIED:
            line = lines.EntryDisqualified(str(entry.id))
            journal.record(
                actor,
                tournament,
                "disqualified",
                gettext_noop("Disqualified {}"),
                entry,
                reason=reason,
                line=line,
            )
            _leave(actor, tournament, entry, Entry.Status.DISQUALIFIED)
    return entry


def reinstate(actor: User, entry: Entry, reason: str = "") -> Entry:
    """Takes a disqualification back. Games that it forfeited stay so, and are put right by a ruling."""
    with acting(actor, entry.tournament) as tournament:
        require_amendable(tournament)
        entry.refresh_from_db()
        if entry.status != Entry.Status.DISQUALIFIED:
            raise Problem(409, "not_disqualified", _("{entry} is not disqualified.").format(entry=entry))
        if tournament.ended_at is None:
            return entries.admit(actor, entry, reason)
        access.require_impartial(actor, tournament, [entry.id], Role.ORGANISER)
        line = lines.EntryReinstated(str(entry.id), _status_to_restore(tournament, str(entry.id)))
        entry.status = line.status
        entry.save(update_fields=["status"])
        template = gettext_noop("Took back the disqualification of {}")
        journal.record(actor, tournament, "reinstated", template, entry, reason=reason, line=line)
    return entry


def substitute(
    actor: User, entry: Entry, joining: User, leaving: User | None = None, reason: str = ""
) -> Entry:
    """`joining` takes over the entry's results and seats, from its next game that has not been dealt."""
    with acting(actor, entry.tournament) as tournament:
        require_not_ended(tournament)
        entry.refresh_from_db()
        if leaving is None and entry.partner is None:
            leaving = entry.player
        if leaving is None or leaving.id not in entry.account_ids:
            raise Invalid("leaving", _("Say which player of {entry} is leaving.").format(entry=entry))
        hold_unerased([joining])
        holder = entries.holders_of_accounts(tournament, [joining.id]).get(joining.id)
        if holder and holder != entry and holder.status == Entry.Status.WAITING and not holder.partner_id:
            withdraw(actor, holder, journal.SUBSTITUTED)
        elif holder:
            raise Problem(
                409,
                "already_entered",
                _("{joining} is already in this tournament, as {holder}.").format(
                    joining=joining.name, holder=holder
                ),
            )
        named_after_players = entry.partner is None or entry.name == entries.name_for(
            [entry.player, entry.partner]
        )
        seat = "player" if leaving == entry.player else "partner"
        private_links.end_link(entry, leaving)
        setattr(entry, seat, joining)
        setattr(entry, f"{seat}_unasked", entry.partner is not None and joining != actor)
        if named_after_players:
            entry.name = entries.name_for([account for account in (entry.player, entry.partner) if account])
        entry.save()
        for table in _unfinished_tables(entry):
            if matches.take_back_undealt_game(actor, table):
                Side.objects.filter(table=table, entry=entry).update(**{seat: joining})
                Table.objects.filter(id=table.id).update(announced=False)
        line = lines.PlayerSubstituted(str(entry.id), str(leaving.id), str(joining.id))
        journal.record(
            actor,
            tournament,
            "substituted",
            gettext_noop("Brought {} in for {}"),
            joining,
            leaving,
            reason=reason,
            line=line,
        )
        if entry.is_live:
            partners.tell_unasked(actor, tournament, [entry], only=joining)
        progress.advance_locked(tournament)
    return entry


def _status_to_restore(tournament: Tournament, entry: str) -> Any:
    """The one that it had, unless the tournament was played on without it: it then counts as withdrawn."""
    state, status = State(), "withdrawn"
    for logged in log.checked_lines(tournament.id):
        match logged.line:
            case lines.EntryDisqualified() as line if line.entry == entry:
                status = state.entries[entry].status
            case lines.TournamentFinished() | lines.TournamentClosed():
                status = "withdrawn"
        fold.apply(state, logged)
    state.entries[entry].status = status
    # A correction made meanwhile may have sent it on to a table that was never seated.
    return status if state.closed_early or not due.next_round(state).seatings else "withdrawn"


def _leave(actor: User, tournament: Tournament, entry: Entry, status: str) -> None:
    entry.status = status
    entry.save(update_fields=["status"])
    for game in matches.open_games(_unfinished_tables(entry)):
        side = Side.objects.filter(entry=entry, table__games__game=game).get()
        # A substitute named in mid-game has not sat down yet, so the seat is still the first player's.
        accounts = (side.player_id, side.partner_id)
        officiating.remove_players(game.id, actor, [account for account in accounts if account])
    away_rounds.forget_to_come(tournament, [entry])
    entries.fill_from_waiting_list(tournament)
    draft_upkeep.refresh_draft(tournament)
    reseating.spare_a_bye(tournament, entry)
    progress.advance_locked(tournament)


def _unfinished_tables(entry: Entry) -> list[Table]:
    return list(Table.objects.filter(sides__entry=entry, status__in=seating.UNFINISHED))
