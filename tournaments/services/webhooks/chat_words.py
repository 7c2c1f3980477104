"""The words of chat messages, in the active language. Names are looked up each time, and never kept."""

import threading
from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple
from uuid import UUID

from cachetools import LRUCache, cached
from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.translation import number, ordinal
from tongist.core import priority
from tournaments.formats.table_labels import label_phrase
from tournaments.formats.values import EntryId
from tournaments.log import fold, lines
from tournaments.log.chain import Logged
from tournaments.models import Announcement, Entry, League, Tournament
from tournaments.models.names import round_name
from tournaments.services.base import following, kept_standings, log, times
from tournaments.services.reports import history
from tournaments.services.webhooks.chat_services import Message, Service, one_line
from tournaments.services.webhooks.chat_topics import ENDINGS, Reader, Topic

LEADERS = 10


def test(league: League) -> Message:
    text = _("It works. This league's news will be posted here.")
    return Message(league.name, _("A test"), text, _("See the league"), _link("league", league.id))


def announcement(tournament: Tournament, made: Announcement) -> Message:
    link = _link("announcements", tournament.id)
    return Message(
        tournament.name, made.subject, "\n".join(made.text.splitlines()), _("All announcements"), link
    )


def seating(tournament: Tournament, line: lines.RoundSeated, reader: Reader, service: Service) -> Message:
    """Every table if they all fit, since half a list would mislead, and otherwise only their number."""
    starts = []
    if line.starts_at:
        starts = [_("Starts: {time}").format(time=times.in_words(tournament.league, line.starts_at))]
    is_big = reader.is_big(line)
    count = reader.tables_in(line.stage, line.round) if is_big else len(line.tables)
    tables = ngettext("{count} table is seated.", "{count} tables are seated.", count)
    brief = Message(
        tournament.name,
        _("Seatings: {round}").format(round=round_name(line.stage, line.round)),
        "\n".join([tables.format(count=number(count)), *starts]),
        _("Find your table"),
        _round_link(tournament, line),
    )
    if is_big:
        return brief
    names = _names(entry for table in line.tables for entry in table)
    has_groups = tournament.stages.filter(number=line.stage, groups__gt=1).exists()
    listed = [
        f"{_table(slot, len(table), has_groups)}: {', '.join(names[entry] for entry in table)}"
        for slot, table in zip(line.slots, line.tables, strict=True)
    ]
    whole = brief._replace(text="\n".join([*starts, *listed]))
    return whole if service.fits(whole) else brief


def round_over(tournament: Tournament, line: lines.TableFinished, reader: Reader) -> Message:
    count = reader.tables_in(line.stage, line.round)
    text = ngettext("{count} table has finished.", "All {count} tables have finished.", count)
    return Message(
        tournament.name,
        _("Results: {round}").format(round=round_name(line.stage, line.round)),
        text.format(count=number(count)),
        _("See the results"),
        _round_link(tournament, line),
    )


def sentences(tournament: Tournament, told: Sequence[Logged]) -> list[str]:
    rows = tournament.log.filter(seq__in=[logged.seq for logged in told])
    return [one_line(one.text) for one in history.tell(tournament, rows)]


def news(tournament: Tournament, topic: str, first: Logged, said: Iterable[str]) -> Message:
    heading = {Topic.SEATINGS.value: _("Changes to tables"), Topic.RESULTS.value: _("Results")}.get(
        topic, _("News")
    )
    if isinstance(first.line, lines.AtTable | lines.RoundSeated | lines.Rescheduled):
        link = _("See the round"), _round_link(tournament, first.line)
    else:
        link = _("See the tournament"), _link("tournament", tournament.id)
    return Message(tournament.name, heading, "\n".join(said), *link)


def standings(tournament: Tournament, after: Logged, reader: Reader) -> Message:
    if isinstance(after.line, ENDINGS):
        heading = _("Final standings")
    elif reader.is_correction(after):
        heading = _("Standings after a correction")
    else:
        assert isinstance(after.line, lines.TableFinished)
        heading = _("Standings: {round}").format(round=round_name(after.line.stage, after.line.round))
    leaders, champion, count, left = _leaders(tournament.id, after.seq, after.hash)
    names = _names([*(one.entry for one in leaders), *filter(None, [champion])])
    wins = _("{team} win!") if tournament.teams else _("{name} wins!")
    said = [wins.format(name=names[champion], team=names[champion])] if champion else []
    names |= {entry: f"{names[entry]} ({status.label})" for entry, status in left.items()}
    for one in leaders:
        words = ngettext(
            "{place}: {name}, {count} point", "{place}: {name}, {count} points", 1 if one.points == 1 else 2
        )
        places = next((places for places in (0, 1) if round(one.points, places) == one.points), 2)
        said.append(
            words.format(place=ordinal(one.rank), name=names[one.entry], count=number(one.points, places))
        )
    if rest := count - len(leaders):
        said.append(
            ngettext("And {count} more entry.", "And {count} more entries.", rest).format(count=number(rest))
        )
    return Message(
        tournament.name, heading, "\n".join(said), _("Full standings"), _link("tournament", tournament.id)
    )


class _Leaders(NamedTuple):
    lines: Sequence[kept_standings.Line]
    champion: EntryId | None
    entries: int
    left: dict[EntryId, Entry.Status]


@cached(LRUCache(100), lock=threading.Lock())
def _leaders(tournament: UUID, seq: int, hash_: str) -> _Leaders:
    """As of that line, since the next round may have results by the time that a message goes."""
    with priority.long_work():
        state = fold.fold(takewhile(lambda logged: logged.seq <= seq, log.checked_lines(tournament)))
        snapshot = following.of_state(state)
        made = kept_standings.make(snapshot)
    first = made.overall.lines[:LEADERS]
    left = dict.fromkeys(snapshot.competition.withdrawn, Entry.Status.WITHDRAWN)
    left |= dict.fromkeys(snapshot.competition.disqualified, Entry.Status.DISQUALIFIED)
    shown = {one.entry: left[one.entry] for one in first if one.entry in left}
    return _Leaders(first, made.champion, len(made.overall.lines), shown)


def _table(slot: lines.Slot, sides: int, has_groups: bool) -> str:
    name = _("Bye") if sides == 1 else _("Table {number}").format(number=slot.number)
    notes = [_("Group {number}").format(number=slot.group)] if has_groups else []
    notes += [str(label_phrase(slot.label))] if slot.label else []
    return f"{name} ({', '.join(notes)})" if notes else name


def _names(entries: Iterable[EntryId]) -> dict[EntryId, str]:
    rows = Entry.objects.filter(id__in=list(entries)).order_by().values_list("id", "name")
    return {str(id_): one_line(name) for id_, name in rows}


def _round_link(tournament: Tournament, line: lines.AtTable | lines.RoundSeated | lines.Rescheduled) -> str:
    return f"{_link('seatings', tournament.id)}?round={line.stage}.{line.round}"


def _link(page: str, id: UUID) -> str:
    return settings.PUBLIC_URL + reverse(f"tournaments:{page}", args=[id])
