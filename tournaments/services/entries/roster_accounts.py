"""Which account each row of a roster means: by username, else by address, else by name within the league."""

import secrets
from collections import Counter, defaultdict
from itertools import groupby
from typing import NamedTuple
from uuid import UUID

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.core.exceptions import ValidationError
from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tongist.accounts.models import User
from tongist.accounts.names import clean_username, username_key
from tongist.core.problems import Invalid
from tournaments import access
from tournaments.models import Entry, League, Side
from tournaments.roster.names import Usernames, lookalike_keys, name_key
from tournaments.roster.values import Person, Roster

TELL_APART = gettext_lazy("Add an e-mail address or a username to say who is meant.")


class Match(NamedTuple):
    person: Person
    account: User
    is_new: bool  # and so not saved yet


class Known(NamedTuple):
    id: UUID
    username_key: str
    name: str
    email: str
    is_active: bool


def match_accounts(league: League, roster: Roster) -> list[Match]:
    """A row that means nobody for certain becomes a fault of the roster. An exact repeat is left out."""
    people = _without_repeats(roster)
    directory = _Directory(league, people)
    found: list[tuple[Person, Known | None]] = []
    firsts: dict[object, Person] = {}
    for person in people:
        try:
            _check_fields(person)
            known = directory.find(person)
            identity = known.id if known else username_key(person.username) or person.email.casefold()
            if identity and (first := firsts.setdefault(identity, person)) != person:
                other = _("the partner") if first.row == person.row else _("row {row}").format(row=first.row)
                raise Invalid(
                    "username" if person.username else "email" if person.email else "name",
                    _(
                        "This means the same account as {other}. Delete one row or, for two people, give "
                        "each a username of their own."
                    ).format(other=other),
                )
            if not (known or person.name or person.username):
                raise Invalid("name", _("An e-mail address cannot be a public name. Add the player's name."))
            found.append((person, known))
        except Invalid as invalid:
            roster.fault(person, invalid.field, invalid.reason)
    roster.note_some(_lookalikes(directory, found), _("Other names that look alike"))
    accounts = User.objects.in_bulk([known.id for __, known in found if known])
    usernames = Usernames({*directory.by_username, *directory.asked_for}, username_key)
    return [
        Match(person, accounts[known.id] if known else _draft(person, usernames), known is None)
        for person, known in found
    ]


class _Directory:
    """Every account, read once. The databases cannot compare addresses or names in every script."""

    def __init__(self, league: League, people: list[Person]) -> None:
        self.asked_for = {username_key(person.username) for person in people if person.username}
        self.rows_named = Counter(name_key(person.name) for person in people)
        self.by_username: dict[str, Known] = {}
        self.by_email: dict[str, set[Known]] = defaultdict(set)
        self.by_name: dict[str, set[Known]] = defaultdict(set)
        names_in_league = _names_in(league)
        columns = ("id", "username_key", "display_name", "email", "confirmed_email", "is_active")
        rows = User.objects.order_by().values_list(*columns)
        for id_, key, display_name, email, confirmed, is_active in rows.iterator():
            known = self.by_username[key] = Known(id_, key, display_name or key, email.casefold(), is_active)
            if key in self.asked_for:
                continue  # It has a row of its own, so no other row means it.
            for address in (known.email, confirmed.casefold()):
                self.by_email[address].add(known)
            if id_ in names_in_league:
                for name in {known.name, *names_in_league[id_]}:
                    self.by_name[name_key(name)].add(known)

    def find(self, person: Person) -> Known | None:
        known = self.by_username.get(username_key(person.username or person.known_as))
        known = known or self._addressed(person)
        if known is None and not person.username:
            known = self._named(person)
        if known and not known.is_active:
            raise Invalid(
                "name", _("This player's account is turned off. Delete the row, or have it turned on.")
            )
        return known

    def _addressed(self, person: Person) -> Known | None:
        holders = self.by_email.get(person.email.casefold(), set()) if person.email else set()
        if len(holders) > 1:
            holders = {known for known in holders if name_key(known.name) == name_key(person.name)}
            if len(holders) != 1 and not person.username:
                raise Invalid("email", _("Several accounts share this address. Add the player's username."))
        return next(iter(holders)) if len(holders) == 1 else None

    def _named(self, person: Person) -> Known | None:
        key = name_key(person.name)
        namesakes = self.by_name.get(key, set())
        if person.email:
            # Whoever has another address is someone else.
            namesakes = {known for known in namesakes if not known.email}
        elif self.rows_named[key] > 1:
            raise Invalid(
                "name",
                _("Another row is also named {person}. {tell_apart} Or delete one.").format(
                    person=person.name, tell_apart=TELL_APART
                ),
            )
        if len(namesakes) > 1:
            listed = ", ".join(sorted(known.username_key for known in namesakes)[:5])
            raise Invalid(
                "name",
                _("This league has several players named {person}. Add a username: {listed}.").format(
                    person=person.name, listed=listed
                ),
            )
        return next(iter(namesakes), None)


def _names_in(league: League) -> dict[UUID, list[str]]:
    """The league's players, also those whom a substitute replaced, with the names that they entered under."""
    sides = Side.objects.filter(table__tournament__league=league)
    players = User.objects.filter(
        Q(id__in=access.players_of(league))
        | Q(invitation__tournament__league=league)
        | Q(id__in=sides.values("player"))
        | Q(id__in=sides.values("partner"))
    )
    names: dict[UUID, list[str]] = {id_: [] for id_ in players.order_by().values_list("id", flat=True)}
    singles = Entry.objects.filter(tournament__league=league, partner=None)
    for id_, name in singles.order_by().values_list("player_id", "name").distinct():
        names.setdefault(id_, []).append(name)
    return names


def _lookalikes(directory: _Directory, found: list[tuple[Person, Known | None]]) -> list[str]:
    """A new account whose name is nearly another row's, or that of one of the league's players."""
    others: dict[str, str] = {}
    for name, namesakes in directory.by_name.items():
        told = _("{name}, who is already in this league").format(name=min(known.name for known in namesakes))
        others |= dict.fromkeys(lookalike_keys(name), told)
    notes = []
    for person, known in sorted(found, key=lambda pair: pair[1] is None):
        keys = lookalike_keys(person.name)
        if not known and (other := next((others[key] for key in keys if key in others), None)):
            notes.append(
                _("Row {row} ({person}) looks like {other}. Drop it if they are one person.").format(
                    row=person.row, person=person.name, other=other
                )
            )
        for key in keys:
            others.setdefault(key, _("row {row} ({person})").format(row=person.row, person=person.name))
    return notes


def _without_repeats(roster: Roster) -> list[Person]:
    """A name alone does not show that two rows are one person."""
    firsts: dict[object, list[Person]] = {}
    for row, on_row in groupby(roster.people, key=lambda person: person.row):
        people = list(on_row)
        same = frozenset(
            (name_key(it.name), it.email.casefold(), username_key(it.username), it.seed, it.team)
            for it in people
        )
        is_certain = len(people) > 1 or people[0].email or people[0].username
        if (first := firsts.setdefault(same if is_certain else row, people)) is not people:
            roster.notes.append(
                _("Row {row} repeats row {first}, and is left out.").format(row=row, first=first[0].row)
            )
    return [person for people in firsts.values() for person in people]


def _check_fields(person: Person) -> None:
    for field, value in (("username", clean_username(person.username)), ("email", person.email)):
        try:
            User._meta.get_field(field).run_validators(value)  # type: ignore[union-attr]
        except ValidationError as error:
            raise Invalid(
                field, _("{value} will not do. {reason}").format(value=value, reason=error.messages[0])
            ) from None


def _draft(person: Person, usernames: Usernames) -> User:
    username = clean_username(person.username or usernames.derive(person.name))
    return User(
        username=username,
        username_key=username_key(username),
        display_name=person.name,
        email=User.objects.normalize_email(person.email),
        # As `set_unusable_password` does, but without a system call for each character.
        password=UNUSABLE_PASSWORD_PREFIX + secrets.token_hex(20),
    )
