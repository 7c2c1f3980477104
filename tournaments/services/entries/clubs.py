"""An entry's club. Its name is somebody's words, so the log knows a club by a number."""

from collections.abc import Mapping, Sequence

from django.utils.translation import gettext_noop

from tongist.accounts.models import User
from tongist.core.db import bulk
from tournaments.log import lines
from tournaments.models import Entry, Tournament
from tournaments.roster.names import name_key
from tournaments.services.base import journal, log
from tournaments.services.play import draft_upkeep


def number_clubs(tournament: Tournament, entries: Sequence[Entry]) -> None:
    """Sets each one's `club_number` from its `club`. Case and spacing make no other club."""
    named = tournament.entries.exclude(club_number=None).order_by().values_list("club", "club_number")
    known = list(named.distinct()) if any(entry.club for entry in entries) else []
    numbers = {name_key(name): number for name, number in known}
    last = max((number or 0 for _, number in known), default=0)
    for entry in entries:
        key = name_key(entry.club)
        if key and key not in numbers:
            numbers[key] = last = last + 1
        entry.club_number = numbers[key] if key else None


def give_clubs(actor: User, tournament: Tournament, clubs: Mapping[Entry, str]) -> None:
    """The caller holds the lock."""
    if not clubs:
        return
    entries = list(clubs)
    for entry in entries:
        entry.club = clubs[entry]
    number_clubs(tournament, entries)
    bulk.update(Entry, ["club", "club_number"], [(one.club, one.club_number, one.id) for one in entries])
    log.append(tournament, *(lines.ClubSet(str(one.id), one.club_number) for one in entries), by=actor)
    journal.record_each(actor, tournament, "club_set", gettext_noop("Changed the club of {}"), entries)
    draft_upkeep.refresh_draft(tournament)
