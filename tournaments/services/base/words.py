"""Words that several services share."""

from django.utils.translation import gettext as _

from games.translation import Phrase, number, phrase
from tournaments.models import Entry


def and_more(names: str, count: int) -> str:
    return _("{names} and {count} more").format(names=names, count=number(count))


def entry_is(name: str, status: str) -> Phrase:
    return {
        Entry.Status.ENTERED: phrase("{name} is already entered.", name=name),
        Entry.Status.WAITING: phrase("{name} is on the waiting list.", name=name),
        Entry.Status.WITHDRAWN: phrase("{name} is withdrawn.", name=name),
        Entry.Status.DISQUALIFIED: phrase("{name} is disqualified.", name=name),
    }[Entry.Status(status)]
