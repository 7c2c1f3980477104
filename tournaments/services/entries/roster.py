"""Importing a roster: a preview of what each row will do, then all of it or nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import NamedTuple
from uuid import UUID

from django.db import IntegrityError, models
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop

from games.translation import number
from tongist.accounts.models import User
from tongist.accounts.services import hold_unerased
from tongist.core.db import bulk
from tongist.core.problems import Problem
from tournaments import access
from tournaments.models import Entry, JournalEntry, Role, Side, Tournament
from tournaments.models.tournament import MAX_ENTRIES
from tournaments.roster.cells import partners_in
from tournaments.roster.names import name_key
from tournaments.roster.reader import read_roster
from tournaments.roster.values import (
    NO_CHOICES,
    Choices,
    Fault,
    Layout,
    LeftOut,
    Roster,
    TooLarge,
    Unreadable,
)
from tournaments.services.base import freshness, journal, scopes, steps
from tournaments.services.base.freshness import UNCHECKED, Fact, Seen
from tournaments.services.base.locking import acting_in_league, locked, require_not_ended
from tournaments.services.entries import clubs, entries, invitations
from tournaments.services.entries.roster_accounts import Match, match_accounts

MAX_FAULTS_SHOWN = 100


class Outcome(models.TextChoices):
    ENTER = "enter", gettext_lazy("Enters")
    WAITING_LIST = "waiting_list", gettext_lazy("Joins the waiting list")
    ALREADY_ENTERED = "already_entered", gettext_lazy("Already entered")
    ALREADY_WAITING = "already_waiting", gettext_lazy("Already on the waiting list")
    LEFT = "left", gettext_lazy("Has left, and stays out")


OUTCOME_OF_STATUS: dict[str, Outcome] = {
    Entry.Status.ENTERED: Outcome.ALREADY_ENTERED,
    Entry.Status.WAITING: Outcome.ALREADY_WAITING,
}


class Row(NamedTuple):
    row: int
    name: str
    email: str  # as typed, and never a known account's own
    username: str
    new_account: bool
    entry: str
    seed: int | None
    outcome: Outcome
    gets_address: bool
    club: str


@dataclass
class Candidate:
    """An entry as the roster has it: one row, or a team's two."""

    members: list[Match]
    name: str
    seed: int | None
    club: str = ""
    outcome: Outcome = Outcome.ENTER
    entry: Entry | None = None  # the one that it has, if that takes its club from the roster

    @property
    def is_added(self) -> bool:
        return self.outcome in (Outcome.ENTER, Outcome.WAITING_LIST)


@dataclass
class Plan:
    candidates: list[Candidate]
    notes: list[str]
    faults: list[Fault]  # the first few, in the order of the file
    fault_count: int
    new_addresses: dict[UUID, str]  # for the league's own unclaimed accounts that had none
    layout: Layout
    left_out: list[LeftOut]

    @property
    def changes_anything(self) -> bool:
        return bool(self.added or self.new_addresses or self.new_clubs)

    @property
    def new_clubs(self) -> dict[Entry, str]:
        """For entries that had none."""
        return {it.entry: it.club for it in self.candidates if it.entry}

    @property
    def has_clubs(self) -> bool:
        return any(candidate.club for candidate in self.candidates)

    @property
    def added(self) -> int:
        return sum(candidate.is_added for candidate in self.candidates)

    @property
    def new_accounts(self) -> list[User]:
        return [match.account for candidate in self.candidates for match in candidate.members if match.is_new]

    @property
    def rows(self) -> list[Row]:
        rows = (
            Row(
                *(person.row, person.name, person.email, account.username, is_new),
                *(it.name, it.seed, it.outcome, account.id in self.new_addresses, it.club),
            )
            for it in self.candidates
            for person, account, is_new in it.members
        )
        return sorted(rows, key=lambda row: row.row)

    @property
    def facts(self) -> list[Fact]:
        fates = [(it.row, it.new_account or it.username, it.outcome, it.gets_address) for it in self.rows]
        return [Fact(fates, _("Some rows would now end otherwise than the preview showed."))]

    @property
    def summary(self) -> str:
        counts = Counter(candidate.outcome for candidate in self.candidates)
        words = _(
            "New entries: {added}, with {waiting} on the waiting list. New accounts: {accounts}. "
            "Left as they were: {unchanged}."
        ).format(
            added=self.added,
            waiting=counts[Outcome.WAITING_LIST],
            accounts=len(self.new_accounts),
            unchanged=len(self.candidates) - self.added,
        )
        if self.new_addresses:
            words += " " + _("New addresses: {count}.").format(count=len(self.new_addresses))
        return words


class RosterRefused(Problem):
    def __init__(self, faults: Sequence[Fault], count: int = 1, layout: Layout | None = None) -> None:
        rest = (
            [_("There are {count} more faults.").format(count=count - len(faults))]
            if count > len(faults)
            else []
        )
        super().__init__(400, "invalid", "\n".join([*map(str, faults), *rest]))
        self.faults, self.layout = faults, layout


def preview_roster(actor: User, tournament: Tournament, data: bytes, choices: Choices = NO_CHOICES) -> Plan:
    """Saves nothing. The faults of rows are in the plan, and a file that cannot be read is refused."""
    return _plan(tournament, _read(actor, tournament, data, choices))


def import_roster(
    actor: User, tournament: Tournament, data: bytes, seen: Seen = UNCHECKED, choices: Choices = NO_CHOICES
) -> Plan:
    roster = _read(actor, tournament, data, choices)

    # The league is locked too, or two of its rosters at once could each make an account for one player.
    @contextmanager
    def lock(tournament_id: UUID) -> Iterator[Tournament]:
        with acting_in_league(actor, tournament.league), locked(tournament_id) as fresh:
            yield fresh

    def prepare(fresh: Tournament) -> tuple[Plan, list[Fact], bulk.Write | None]:
        plan = _plan(fresh, replace(roster, notes=[*roster.notes], faults=[*roster.faults]))
        return plan, plan.facts, _saving(actor, fresh, plan) if plan.added and not plan.faults else None

    def is_slow(fresh: Tournament) -> bool:
        return len(roster.people) > steps.BIG or steps.is_big(fresh)

    with steps.prepared(tournament, prepare, lock=lock, mark=_mark, is_slow=is_slow) as (fresh, prepared):
        plan, facts, save = prepared
        if plan.faults:
            raise RosterRefused(plan.faults, plan.fault_count)
        if seen != UNCHECKED:
            touches = scopes.entering(fresh).concern().is_touched_by
            freshness.require_fresh(fresh, seen, freshness.seq_of(fresh), touches, facts)
        if save:
            save()
        clubs.give_clubs(actor, fresh, plan.new_clubs)
        invitations.add_addresses(actor, fresh, plan.new_addresses)
    return plan


def _mark(tournament: Tournament) -> object:
    """Another of the league's rosters may have made an account that this one means."""
    imports = JournalEntry.objects.filter(
        league=tournament.league_id, action__in=("roster_imported", "addresses_added")
    )
    return steps.mark_of(tournament), imports.values_list("id", flat=True).first()


def _read(actor: User, tournament: Tournament, data: bytes, choices: Choices) -> Roster:
    access.require(actor, tournament.league_id, Role.ORGANISER)
    require_not_ended(tournament)
    try:
        return read_roster(data, choices, tournament.teams)
    except TooLarge as error:
        raise Problem(413, "too_large", str(error)) from None
    except Unreadable as error:
        raise RosterRefused([error.fault], layout=error.layout) from None


def _saving(actor: User, tournament: Tournament, plan: Plan) -> bulk.Write:
    """All rows are made ready beforehand, so that one short commit can take the whole roster."""
    require_not_ended(tournament)
    accounts, added = plan.new_accounts, plan.added
    known = [one.account for it in plan.candidates if it.is_added for one in it.members if not one.is_new]
    newcomers = [
        entries.Newcomer(
            it.members[0].account,
            it.members[1].account if tournament.teams else None,
            it.name,
            it.seed,
            it.club,
        )
        for it in plan.candidates
        if it.is_added
    ]
    create, invite = bulk.creating(User, accounts), invitations.inviting(actor, tournament, accounts)
    enter = entries.entering(actor, tournament, newcomers, as_reserves=entries.is_too_late(tournament))

    def save() -> None:
        try:
            create()
        except IntegrityError:
            raise Problem(
                409, "username_taken", _("Someone has just taken a username. Import it again.")
            ) from None
        template = gettext_noop("Imported a roster. New entries: {}. New accounts: {}")
        journal.record(actor, tournament, "roster_imported", template, added, len(accounts))
        invite()  # First, so that they get no notice as partners too.
        hold_unerased(known)
        enter()

    return save


def _plan(tournament: Tournament, roster: Roster) -> Plan:
    matches = match_accounts(tournament.league, roster)
    if tournament.teams:
        candidates = _teams(roster, matches)
    else:
        candidates = [
            Candidate(
                [match],
                match.person.name or entries.name_for([match.account]),
                match.person.seed,
                match.person.club,
            )
            for match in matches
        ]
        if "team" in roster.columns:
            roster.notes.append(
                _("Column {team} is ignored, as this is not a team event.").format(
                    team=roster.columns["team"]
                )
            )
        if pair := next((person for person in roster.people if partners_in(person.name)), None):
            roster.notes.append(
                _("Row {row} ({pair}) is one player, as this is not a team event.").format(
                    row=pair.row, pair=pair.name
                )
            )
    _decide(tournament, roster, candidates)
    if given := sum(candidate.entry is not None for candidate in candidates):
        roster.notes.append(_("Entries that had no club, and now get one: {given}.").format(given=given))
    faults = sorted(roster.faults, key=lambda fault: fault.row or 0)
    addresses = _new_addresses(tournament, roster, matches)
    return Plan(
        candidates,
        roster.notes,
        faults[:MAX_FAULTS_SHOWN],
        len(faults),
        addresses,
        roster.layout,
        roster.left_out,
    )


def _new_addresses(tournament: Tournament, roster: Roster, matches: list[Match]) -> dict[UUID, str]:
    unclaimed = set(invitations.unclaimed_in(tournament.league_id).values_list("account", flat=True))
    addresses = {
        account.id: User.objects.normalize_email(person.email)
        for person, account, __ in matches
        if person.email and not account.email and account.id in unclaimed
    }
    if addresses:
        roster.notes.append(
            _("Invited players who had no e-mail address, and now get one: {count}.").format(
                count=len(addresses)
            )
        )
    return addresses


def _teams(roster: Roster, matches: list[Match]) -> list[Candidate]:
    paired_rows = {person.row for person in roster.people if person.is_partner}
    has_column = not roster.columns.keys().isdisjoint({"team", "partner_name", "partner_username"})
    if roster.people and not (paired_rows or has_column):
        detail = _(
            "This is a team event. Put both partners on one row, as in Ada & Ben, or add a column "
            "headed team, with two rows for each."
        )
        roster.faults.append(Fault(detail))
        return []
    # A row at fault is missing here, and its partner is not to blame for that.
    all_read = not roster.faults
    teams: dict[str | int, list[Match]] = defaultdict(list)
    for match in matches:
        if match.person.team or match.person.row in paired_rows:
            teams[name_key(match.person.team) or match.person.row].append(match)
        else:
            roster.fault(match.person, _pairing(roster), _("Each player needs a partner or a team here."))
    candidates = []
    mixed: list[str] = []
    for members in teams.values():
        last = members[-1].person
        name = members[0].person.team or entries.joined(it.person.name or it.account.name for it in members)
        seeds = {match.person.seed for match in members} - {None}
        if len(members) > 2 or (len(members) == 1 and all_read):
            roster.fault(
                last,
                _pairing(roster),
                _("A team is two players, and {name} has {count}.").format(name=name, count=len(members)),
            )
        elif len(seeds) > 1:
            roster.fault(
                last,
                "seed",
                _("Row {row} gives {name} another seed. Keep one.").format(
                    row=members[0].person.row, name=name
                ),
            )
        elif len(members) == 2:
            clubs = list(
                {name_key(it.person.club): it.person.club for it in members if it.person.club}.values()
            )
            if len(clubs) > 1:
                mixed.append(
                    _("{name} has players of {first} and of {second}, and counts as of the first.").format(
                        name=name, first=clubs[0], second=clubs[1]
                    )
                )
            candidates.append(Candidate(members, name, next(iter(seeds), None), next(iter(clubs), "")))
    roster.note_some(mixed, _("Other teams with two clubs"))
    return candidates


def _pairing(roster: Roster) -> str:
    """The field that says who plays with whom."""
    return next((field for field in ("team", "partner_name") if field in roster.columns), "name")


def _decide(tournament: Tournament, roster: Roster, candidates: list[Candidate]) -> None:
    # Of an account's entries the last counts: one that it withdrew from may have been followed by another.
    existing = list(tournament.entries.order_by("number"))
    entry_of = {frozenset(entry.account_ids): entry for entry in existing}
    holders = entries.holders_of_accounts(tournament)
    replaced = _ever_in(tournament).difference(*(entry.account_ids for entry in existing))
    entered = sum(entry.status == Entry.Status.ENTERED for entry in existing)
    places = (tournament.capacity or MAX_ENTRIES) - entered
    if entries.is_too_late(tournament):
        places = 0
        way_in = (
            _("New entries wait, since round 1 is published. Let in can seat it again with them.")
            if entries.round_to_seat_again(tournament)
            else _("It is too late to seat new entries. They wait, and can come in as substitutes.")
        )
        roster.notes.append(way_in)
    for candidate in candidates:
        ids = frozenset(match.account.id for match in candidate.members)
        if entry := entry_of.get(ids):
            candidate.name, candidate.seed = entry.name, entry.seed
            candidate.entry = entry if candidate.club and not entry.club and entry.is_live else None
            candidate.club = candidate.club if candidate.entry else entry.club
            candidate.outcome = OUTCOME_OF_STATUS.get(entry.status, Outcome.LEFT)
        elif ids & replaced:
            candidate.outcome = Outcome.LEFT
        elif held := next((match for match in candidate.members if match.account.id in holders), None):
            roster.fault(
                held.person,
                _pairing(roster),
                _("This player is already in {team}.").format(team=holders[held.account.id]),
            )
        else:
            candidate.outcome = Outcome.ENTER if places > 0 else Outcome.WAITING_LIST
            places -= 1
    if (
        entries.counted(tournament).count() + sum(candidate.is_added for candidate in candidates)
        > MAX_ENTRIES
    ):
        roster.faults.append(
            Fault(_("A tournament takes {most} entries at most.").format(most=number(MAX_ENTRIES)))
        )


def _ever_in(tournament: Tournament) -> set[UUID]:
    """Those who were imported or seated here. Any whom no entry holds now gave way to a substitute."""
    sides = Side.objects.filter(table__tournament=tournament).order_by().values_list("player", "partner")
    seated = {account for side in sides.distinct() for account in side if account}
    return seated.union(tournament.invitations.values_list("account", flat=True))
