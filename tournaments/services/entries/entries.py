"""Getting into a tournament: entry, the waiting list, check-in, seeds and late entry."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple
from uuid import UUID

from django.db.models import Max, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop

from games.translation import phrase
from tongist.accounts.models import User
from tongist.accounts.services import hold_unerased
from tongist.core import web_processes
from tongist.core.db import bulk
from tongist.core.problems import Invalid, Problem
from tongist.core.streams.wakeups import wake
from tournaments import access, topics
from tournaments.formats.registry import format_of
from tournaments.log import lines
from tournaments.models import Entry, JournalEntry, Role, Round, Tournament
from tournaments.models.tournament import MAX_ENTRIES
from tournaments.services.base import away_rounds, journal, limits, log, log_parts, reading, times
from tournaments.services.base.checks import fill
from tournaments.services.base.locking import acting, locked, require_not_ended, require_open
from tournaments.services.base.words import entry_is
from tournaments.services.entries import clubs, invitations, partners
from tournaments.services.play import draft_upkeep, no_shows, progress, reseating, seating

Status = Entry.Status
MOVED_UP = gettext_noop("{} moved up from the waiting list")
SEATING_AGAIN = gettext_lazy("Any table may change, and the round's swaps, excuses and table times are lost.")


class Newcomer(NamedTuple):
    player: User
    partner: User | None = None
    name: str = ""
    seed: int | None = None
    club: str = ""

    @property
    def accounts(self) -> list[User]:
        return [self.player] if self.partner is None else [self.player, self.partner]

    @property
    def are_house_bots(self) -> bool:
        return all(account.is_house_bot for account in self.accounts)


def name_for(accounts: Sequence[User]) -> str:
    return joined(account.name for account in accounts)


def joined(names: Iterable[str]) -> str:
    return " & ".join(names)[:150]


def enter(
    actor: User,
    tournament: Tournament,
    newcomers: Sequence[Newcomer],
    reason: str = "",
    *,
    as_reserves: bool = False,
    seat_again: bool = False,
) -> list[Entry]:
    """All or none. Past the cap they join the waiting list, and after the start they are late entries.

    Only with `seat_again` does a late entry change a round that is published.
    """
    with locked(tournament.id) as tournament:
        require_not_ended(tournament)
        _require_may_enter(actor, tournament, newcomers)
        hold_unerased(account for newcomer in newcomers for account in newcomer.accounts)
        return entering(
            actor, tournament, newcomers, reason, as_reserves=as_reserves, seat_again=seat_again
        )()


def entering(
    actor: User,
    tournament: Tournament,
    newcomers: Sequence[Newcomer],
    reason: str = "",
    *,
    as_reserves: bool = False,
    seat_again: bool = False,
) -> Callable[[], list[Entry]]:
    """It only reads. What it gives does the writing, under the lock, while nothing has changed."""
    holders = holders_of_accounts(tournament, [one.id for it in newcomers for one in it.accounts])
    number = tournament.entries.aggregate(last=Max("number"))["last"] or 0
    limits.ENTRIES.require_room(counted(tournament), len(newcomers))
    places, entries = 0 if as_reserves else free_places(tournament), []
    for index, newcomer in enumerate(newcomers):
        status = Status.ENTERED if index < places else Status.WAITING
        entry = _draft(tournament, newcomer, holders, status=status, number=number + index + 1)
        if tournament.teams:
            entry.player_unasked, entry.partner_unasked = entry.player != actor, entry.partner != actor
        holders |= dict.fromkeys(entry.account_ids, entry)
        entries.append(entry)
    clubs.number_clubs(tournament, entries)
    create = bulk.creating(Entry, entries)
    line = lines.EntriesAdded(tuple(map(log_parts.entrant, entries)))

    def write() -> list[Entry]:
        create()
        if len(entries) == 1:
            template = gettext_noop("Entered {}") if places else gettext_noop("Put {} on the waiting list")
            journal.record(actor, tournament, "entered", template, entries[0], reason=reason, line=line)
        elif entries:
            house = all(newcomer.are_house_bots for newcomer in newcomers)
            template = (
                gettext_noop("Filled {} places with house bots")
                if house
                else gettext_noop("Added {} entries")
            )
            journal.record(actor, tournament, "entered", template, len(entries), reason=reason, line=line)
        if tournament.under_way and entries[:places]:
            _join_late(actor, tournament, entries[:places], seat_again)
        partners.tell_unasked(actor, tournament, entries)
        return entries

    return write


def admit(actor: User, entry: Entry, reason: str = "", *, seat_again: bool = False) -> Entry:
    """Lets a waiting, withdrawn or disqualified entry in, whatever the cap. Rounds it missed earn nothing."""
    with acting(actor, entry.tournament) as tournament:
        require_not_ended(tournament)
        entry.refresh_from_db()
        if entry.status == Status.ENTERED:
            return entry
        if tournament.under_way or entry.status == Status.DISQUALIFIED:
            access.require_impartial(actor, tournament, [entry.id], Role.ORGANISER)
        hold_unerased(filter(None, (entry.player, entry.partner)))
        if (entry.partner_id is not None) != tournament.teams:
            raise Problem(
                409, "wrong_kind_of_entry", _("Whether this is a team event has changed. Enter them anew.")
            )
        holders = holders_of_accounts(tournament, entry.account_ids)
        for account in entry.account_ids:
            if holders.get(account, entry) != entry:
                raise Problem(409, "already_entered", entry_is(holders[account].name, Status.ENTERED))
        limits.ENTRIES.require_room(counted(tournament).exclude(id=entry.id))
        had_left = not entry.is_live
        entry.status, entry.checked_in = Status.ENTERED, True
        entry.save()
        line = lines.EntryAdmitted(str(entry.id), entry.checked_in)
        journal.record(
            actor, tournament, "admitted", gettext_noop("Let {} in"), entry, reason=reason, line=line
        )
        no_shows.warn_afresh(tournament, entry)
        if tournament.under_way and not any(
            str(entry.id) in group for group in tournament.stages.all()[0].field
        ):
            _join_late(actor, tournament, [entry], seat_again)
        else:
            draft_upkeep.refresh_draft(tournament)
            if seat_again and (round_ := round_to_seat_again(tournament)):
                _seat_again_with(actor, tournament, round_)
            progress.advance_locked(tournament)
        if had_left:
            partners.tell_unasked(actor, tournament, [entry])
    return entry


def check_in(actor: User, entry: Entry, present: bool = True) -> Entry:
    if actor.id not in entry.account_ids:
        access.require(actor, entry.tournament.league_id, Role.REFEREE)
    with locked(entry.tournament_id) as tournament:
        require_open(tournament)
        entry.refresh_from_db()
        if not entry.is_live:
            raise Problem(409, "not_entered", entry_is(entry.name, entry.status))
        if entry.checked_in != present:
            if not access.has_role(actor, tournament.league_id, Role.REFEREE):
                _require_may_check_in(actor, tournament, present)
            entry.checked_in = present
            entry.save(update_fields=["checked_in"])
            template = (
                gettext_noop("Checked {} in") if present else gettext_noop("Took back the check-in of {}")
            )
            line = lines.EntryCheckedIn(str(entry.id), present)
            journal.record(actor, tournament, "checked_in", template, entry, line=line)
    return entry


def change_entry(actor: User, entry: Entry, **values: object) -> Entry:
    """Takes `name`, `club` and, before the start, `seed`."""
    with acting(actor, entry.tournament) as tournament:
        entry.refresh_from_db()
        changed = fill(entry, values)
        if "seed" in changed:
            require_open(tournament)
            line = lines.SeedSet(str(entry.id), entry.seed)
            journal.record(
                actor,
                tournament,
                "seeded",
                gettext_noop("Set the seed of {} to {}"),
                entry,
                entry.seed or phrase("none"),
                line=line,
            )
        if "name" in changed:
            journal.record(actor, tournament, "renamed", gettext_noop("Renamed an entry to {}"), entry)
            if entry.partner_id is None:
                # The name came from a roster, and its player has not yet had a chance to mend it.
                unclaimed = invitations.unclaimed(tournament).filter(account=entry.player_id)
                User.objects.filter(id__in=unclaimed.values("account")).update(display_name=entry.name)
        if "club" in changed:
            require_not_ended(tournament)
            clubs.give_clubs(actor, tournament, {entry: entry.club})
        entry.save()
    return entry


def follow_name(account: User, was: str, **kwargs: object) -> None:
    """Renames the entries that were named after an account. One with a name of its own keeps it."""
    for entry in entries_of(account).select_related("player", "partner"):
        members = [member for member in (entry.player, entry.partner) if member]
        if entry.name == joined(was if member == account else member.name for member in members):
            Entry.objects.filter(id=entry.id, name=entry.name).update(
                name=name_for(members), renamed_at=timezone.now()
            )
            wake(topics.tournament(entry.tournament_id))


def holders_of_accounts(tournament: Tournament, among: Sequence[UUID] | None = None) -> dict[UUID, Entry]:
    """The entry that each account belongs to. Withdrawing before taking part frees an account."""
    theirs = Q() if among is None else Q(player__in=among) | Q(partner__in=among)
    return {account: entry for entry in counted(tournament).filter(theirs) for account in entry.account_ids}


def counted(tournament: Tournament) -> QuerySet[Entry]:
    """All but those that withdrew before taking part."""
    return tournament.entries.exclude(status=Status.WITHDRAWN, position=None)


def is_too_late(tournament: Tournament) -> bool:
    """Whether a new entry could only be seated by changing what is published."""
    round_ = reading.current_round(tournament)
    if round_ is None:
        return False
    nothing_published = round_.number == 1 and not round_.published
    return round_.stage.number > 1 or not (nothing_published or format_of(round_.stage).follows_standings)


def round_to_seat_again(tournament: Tournament) -> Round | None:
    """The published round that could still be seated again to take a late entry."""
    round_ = reading.current_round(tournament) if tournament.under_way else None
    if round_ is None or not round_.published or round_.stage.number > 1:
        return None
    could_join = round_.number == 1 or format_of(round_.stage).follows_standings
    return round_ if could_join and seating.is_unopened(round_) else None


def entries_of(account: User) -> QuerySet[Entry]:
    return Entry.objects.filter(Q(player=account) | Q(partner=account))


def fill_from_waiting_list(tournament: Tournament) -> None:
    if tournament.status == Tournament.Status.OPEN:
        waiting = tournament.entries.filter(status=Status.WAITING).order_by("number")
        for entry in waiting[: free_places(tournament)]:
            entry.status = Status.ENTERED
            entry.save(update_fields=["status"])
            line = lines.EntryAdmitted(str(entry.id), entry.checked_in)
            journal.record(None, tournament, "admitted", MOVED_UP, entry, line=line)


def require_check_ins_answered(tournament: Tournament) -> None:
    closed = tournament.check_in_until
    if closed and tournament.check_in_has_closed:
        unanswered = web_processes.unanswered()
        named = tournament.entries.filter(id__in=unanswered.arrived_before(closed))
        if unanswered.holds(closed, tournament.id) or named.exists():
            advice = _("Check-ins that came in time are still being answered. Try again in a moment.")
            raise Problem(409, "check_in_open", advice)


def _require_may_enter(actor: User, tournament: Tournament, newcomers: Sequence[Newcomer]) -> None:
    if access.has_role(actor, tournament.league_id, Role.ORGANISER):
        return
    if len(newcomers) != 1 or actor not in newcomers[0].accounts or newcomers[0].seed is not None:
        raise Problem(403, "forbidden", _("You may only enter yourself, and with no seed."))
    if not tournament.self_entry:
        raise Problem(403, "forbidden", _("Entry to this tournament is through its organiser."))
    require_open(tournament)
    if tournament.check_in_has_closed:
        raise _check_in_closed(tournament)
    # Being named as a partner does not count, or a stranger could use up someone's allowance.
    own = Q(player=actor, player_unasked=False) | Q(partner=actor, partner_unasked=False)
    limits.OWN_ENTRIES.require_room(tournament.entries.filter(own))
    for account in newcomers[0].accounts:
        if account != actor and tournament.teams:
            partners.require_may_name(actor, tournament, account)


def _require_may_check_in(player: User, tournament: Tournament, present: bool) -> None:
    if tournament.check_in_has_closed:
        raise _check_in_closed(tournament)
    if not present:  # So the limit never leaves a player checked out.
        changes = JournalEntry.objects.filter(tournament=tournament, actor=player, action="checked_in")
        limits.CHECK_INS.require_room(changes)


def _check_in_closed(tournament: Tournament) -> Problem:
    when = times.in_words(tournament.league, tournament.check_in_until)
    return Problem(
        409, "check_in_closed", _("Check-in closed on {when}. Speak to the organiser.").format(when=when)
    )


def free_places(tournament: Tournament) -> int:
    return max(
        0, (tournament.capacity or MAX_ENTRIES) - tournament.entries.filter(status=Status.ENTERED).count()
    )


def _draft(
    tournament: Tournament, newcomer: Newcomer, holders: Mapping[UUID, Entry], **values: object
) -> Entry:
    if tournament.teams and newcomer.partner in (None, newcomer.player):
        raise Invalid(
            "partner",
            phrase("This is a team event, so {player} needs a partner.", player=newcomer.player.name),
        )
    if not tournament.teams and newcomer.partner is not None:
        raise Invalid("partner", phrase("This event is for single players."))
    for account in newcomer.accounts:
        if holder := holders.get(account.id):
            raise Problem(409, "already_entered", entry_is(account.name, holder.status))
    entry = Entry(tournament=tournament, player=newcomer.player, partner=newcomer.partner)
    entry.checked_in = newcomer.are_house_bots
    fill(
        entry,
        {
            "name": newcomer.name.strip() or name_for(newcomer.accounts),
            "seed": newcomer.seed,
            "club": newcomer.club,
            **values,
        },
    )
    return entry


def _join_late(actor: User, tournament: Tournament, entries: Sequence[Entry], seat_again: bool) -> None:
    round_ = reading.current_round(tournament)
    assert round_ is not None  # The start seats one.
    stage, unopened = round_.stage, round_to_seat_again(tournament)
    if is_too_late(tournament) and unopened and not seat_again:
        raise Problem(
            409,
            "too_late",
            _(
                "Round 1 is published, and only seating it again can make room. {warning} To go "
                "ahead, tick the box that says so, or send seat_again."
            ).format(warning=SEATING_AGAIN),
        )
    if is_too_late(tournament) and not unopened:
        raise Problem(
            409,
            "too_late",
            _(
                "Once play has begun, late entries can only join a first stage that is Swiss. Importing "
                "them puts them on the waiting list, from which they can come in as a substitute."
            ),
        )
    last = tournament.entries.aggregate(last=Max("position"))["last"]
    for position, entry in enumerate(entries, start=last + 1):
        entry.position, entry.checked_in = entry.position or position, True
        min(stage.field, key=len).append(str(entry.id))
    bulk.update(Entry, ["position", "checked_in"], [(entry.position, True, entry.id) for entry in entries])
    stage.save(update_fields=["field"])
    log.append(tournament, lines.EntriesJoinedLate(tuple(str(entry.id) for entry in entries)), by=actor)
    away_rounds.forget_past(tournament, entries)
    if unopened and seat_again:
        _seat_again_with(actor, tournament, unopened)
    draft_upkeep.refresh_draft(tournament)
    progress.advance_locked(tournament)


def _seat_again_with(actor: User, tournament: Tournament, round_: Round) -> None:
    reseating.seat_again(tournament, round_, actor)
    journal.record(
        actor, tournament, "reseated", gettext_noop("Seated round {} again for a late entry"), round_.number
    )
