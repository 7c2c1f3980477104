"""Writes the journal, in the transaction of the action that it tells of, and reads it back in words."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from django.db.models import QuerySet, TextField
from django.db.models.fields.json import KT
from django.db.models.functions import Cast
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from games.translation import Phrase, english, joined, phrase
from tongist.accounts.models import User
from tongist.core.db import bulk
from tongist.core.models import Note
from tongist.core.problems import Invalid
from tournaments.log.lines import Line as LogLine
from tournaments.models import Entry, JournalEntry, League, TableGame, Tournament
from tournaments.services.base import log
from tournaments.services.base.times import Moment
from tournaments.services.base.words import and_more

MAX_REASON_LENGTH = 500
# Reasons that the server gives for whoever acts. They are stored in English, as notes are never translated.
SUBSTITUTED = gettext_noop("Came off the waiting list as a substitute.")
TYPED_IN = gettext_noop("The table's result was typed in.")
_ENDS_IN_A_LIST = re.compile(r"(?P<start>.+: )(?P<items>\{\}(?:,? \{\})*)(?: and (?P<more>\d+) more)?")


class Line(NamedTuple):
    at: datetime
    actor: str | None  # None where the server acted by itself
    action: str
    text: str
    reason: str
    tournament: Tournament | None


def record(
    actor: User | None,
    scope: League | Tournament,
    action: str,
    template: str,
    *subjects: object,
    reason: str | Note | None = "",
    line: LogLine | None = None,
) -> None:
    """`template` is our own text, with {} for each subject. Users' text goes in subjects or `reason`.

    It is stored in English and translated when it is read, as is a subject that is a `Phrase` or a `Moment`.
    `line` goes into the tournament's log, with the same actor and reason.
    """
    words = note(actor, reason) if isinstance(reason, str) else reason
    if line is not None:
        assert isinstance(scope, Tournament)
        log.append(scope, line, by=actor, reason=words)
    JournalEntry.objects.create(
        league_id=scope.league_id if isinstance(scope, Tournament) else scope.id,
        tournament=scope if isinstance(scope, Tournament) else None,
        actor=actor,
        action=action,
        template=template,
        subjects=_references(subjects),
        reason=words,
    )


def record_each(
    actor: User | None, tournament: Tournament, action: str, template: str, subjects: Iterable[object]
) -> None:
    """An entry for each subject, with no reason and no line."""
    same = (tournament.league_id, tournament.id, actor and actor.id, action, template)
    names = ["league", "tournament", "actor", "action", "template", "subjects"]
    bulk.insert(JournalEntry, names, [(*same, [one]) for one in _references(subjects)])


def listing(template: str, count: int, item: str = "{}", more: int = 0) -> str:
    """A template that ends in ": {}", with room there for `count` items of a subject or two each."""
    items = ", ".join([item] * count) + (f" and {more} more" if more > 0 else "")
    return template.removesuffix("{}") + items


def about(entries: Iterable[Entry]) -> QuerySet[JournalEntry]:
    """The lines whose first subject is one of these, newest first."""
    homes = {str(entry.id): entry.tournament_id for entry in entries}
    first_subject = Cast(KT("subjects__0__1"), TextField())
    rows = JournalEntry.objects.alias(first_subject=first_subject)
    return rows.filter(tournament__in=set(homes.values()), first_subject__in=list(homes))


def require_reason(reason: str) -> None:
    if not reason.strip():
        raise Invalid("reason", _("Say why. It goes into the journal."))


def lines(entries: Iterable[JournalEntry], call: Callable[[User], str] = str) -> list[Line]:
    """People are called by their usernames, unless `call` says otherwise.

    Fetch `entries` with `select_related("actor", "reason", "tournament")`.
    """
    rows = list(entries)

    def ids(kind: str) -> set[str]:
        return {value for row in rows for of_kind, value, *__ in row.subjects if of_kind == kind}

    named = [
        *((account.id, call(account)) for account in User.objects.filter(id__in=ids("account"))),
        *Entry.objects.filter(id__in=ids("entry")).values_list("id", "name"),
    ]
    names = {str(id_): name for id_, name in named}
    return [
        Line(
            row.at,
            call(row.actor) if row.actor else None,
            row.action,
            _worded(row.template, [_subject(stored, names) for stored in row.subjects]),
            str(reason_phrase(row.reason.text)) if row.reason else "",
            row.tournament,
        )
        for row in rows
    ]


def note(author: User | None, text: str) -> Note | None:
    if len(text) > MAX_REASON_LENGTH:
        raise Invalid(
            "reason",
            _("Keep it to {most} characters.").format(most=MAX_REASON_LENGTH),
        )
    return (
        Note.objects.create(author=author.id if author else None, text=text.strip()) if text.strip() else None
    )


def reason_phrase(text: str) -> Phrase:
    """People's words stay as they wrote them."""
    return phrase(text) if text in _own_reasons() else joined([text])


@cache
def _own_reasons() -> set[str]:
    with english():
        return {SUBSTITUTED, TYPED_IN, *map(str, TableGame.Cause.labels)}


def _worded(template: str, subjects: Sequence[object]) -> str:
    if found := _ENDS_IN_A_LIST.fullmatch(template):
        before = found["start"].count("{}")
        items = found["items"].format(*subjects[before:])
        template = found["start"] + "{}"
        subjects = [*subjects[:before], and_more(items, int(found["more"])) if found["more"] else items]
    return _(template).format(*subjects)


def _subject(stored: Sequence[Any], names: Mapping[str, str]) -> object:
    match stored:
        case ["text", str(), {"at": at, "zone": zone}]:
            return Moment(datetime.fromisoformat(at), ZoneInfo(zone))
        case ["text", str(), words]:
            return Phrase.from_stored(words)
    kind, value = stored
    return value if kind == "text" else names[value]


def _references(subjects: Iterable[object]) -> list[tuple[object, ...]]:
    with english():
        return [_reference(subject) for subject in subjects]


def _reference(subject: object) -> tuple[object, ...]:
    """A kind and a value, which queries and bundles read. A phrase's or a moment's value is its English."""
    if isinstance(subject, Phrase):
        return "text", str(subject), subject.stored()
    if isinstance(subject, Moment):
        return "text", str(subject), {"at": subject.at.isoformat(), "zone": subject.zone.key}
    if isinstance(subject, User):
        return "account", str(subject.id)
    return ("entry", str(subject.id)) if isinstance(subject, Entry) else ("text", str(subject))
