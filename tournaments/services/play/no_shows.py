"""Withdraws an entry that keeps not coming, after a warning.

No-shows are counted from the results, however those came about, so a correction or an excuse takes one back.
"""

from collections.abc import Iterator, Sequence
from uuid import UUID, uuid4

from django.conf import settings
from django.db.models import Count, Q, QuerySet
from django.urls import reverse
from django.utils.translation import gettext_noop

from games.translation import Phrase, joined, nphrase, phrase
from tongist.accounts.services.notices import Notice, emit
from tongist.core.db import bulk
from tournaments.formats.registry import FORMATS
from tournaments.log import lines
from tournaments.models import Entry, Side, Table, Tournament
from tournaments.services.base import away_rounds, journal, log
from tournaments.services.play import deadlines, draft_upkeep, reseating

WITHDRAWN = "withdrawn_for_no_shows"


def enforce(tournament: Tournament, *, can_wait: bool = False) -> None:
    """The caller holds the lock. A big one `can_wait` for its last game, and not count after each."""
    if (limit := tournament.no_show_limit) is None:
        return
    if can_wait and tournament.tables.filter(status=Table.Status.PLAYING).exists():
        return
    counts = counts_in(tournament)
    near = [entry for entry, count in counts.items() if count >= limit - 1]
    rows = tournament.entries.filter(Q(id__in=near) | Q(no_shows_warned__gt=0), status=Entry.Status.ENTERED)
    changed, over = {}, []
    for id_, warned in rows.values_list("id", "no_shows_warned"):
        count = counts.get(id_, 0)
        if 0 < warned < count >= limit:
            over.append(id_)
        elif (due := count if count >= limit - 1 else 0) != warned:
            changed[id_] = due
    if changed:
        _warn(tournament, _with_players(tournament.entries.filter(id__in=changed)), changed)
    # Whoever is at a table that has opened plays it out first.
    leaving = tournament.entries.filter(id__in=over).exclude(sides__table__status=Table.Status.PLAYING)
    if leavers := _with_players(leaving):
        _withdraw(tournament, leavers, counts)


def warn_afresh(tournament: Tournament, entry: Entry) -> None:
    """For one that is let back in. A table that it missed while out must not put it out again at once."""
    limit, warned = tournament.no_show_limit, entry.no_shows_warned
    if limit and warned and (count := no_shows().filter(entry=entry).count()) > warned and count >= limit:
        _warn(tournament, [entry], {entry.id: count})


def counts_in(tournament: Tournament) -> dict[UUID, int]:
    return dict(no_shows().filter(table__tournament=tournament).values_list("entry").annotate(Count("id")))


def no_shows() -> QuerySet[Side]:
    """A bracket has its own rule: whoever misses a table is out."""
    brackets = [name for name, format_ in FORMATS.items() if format_.is_bracket]
    missed = Side.objects.filter(absent=True, excused=False, table__status=Table.Status.FINISHED)
    return missed.exclude(table__round__stage__format__in=brackets).order_by()


def _with_players(entries: QuerySet[Entry]) -> list[Entry]:
    return list(entries.select_related("player", "partner"))


def _warn(tournament: Tournament, entries: Sequence[Entry], counts: dict[UUID, int]) -> None:
    bulk.update(Entry, ["no_shows_warned"], [(counts[entry.id], entry.id) for entry in entries])
    log.append(tournament, *(lines.NoShowsWarned(str(entry.id), counts[entry.id]) for entry in entries))
    warned = [entry for entry in entries if counts[entry.id] and not entry.no_shows_warned]
    journal.record_each(
        None, tournament, "warned", gettext_noop("Warned {} that one more no-show withdraws them"), warned
    )
    body = [phrase("If you miss one more table, you are withdrawn.")]
    if tournament.away_limit:
        body.append(phrase("If you cannot play a round, say beforehand that you are away."))
    body.append(phrase("If this is a mistake, tell a referee."))
    emit(_notices(tournament, warned, counts, phrase("one more no-show withdraws you"), joined(body, " ")))


def _withdraw(tournament: Tournament, leavers: Sequence[Entry], counts: dict[UUID, int]) -> None:
    values = [(Entry.Status.WITHDRAWN, counts[entry.id], entry.id) for entry in leavers]
    bulk.update(Entry, ["status", "no_shows_warned"], values)
    log.append(tournament, *(lines.EntryWithdrawn(str(entry.id), counts[entry.id]) for entry in leavers))
    journal.record_each(
        None, tournament, WITHDRAWN, gettext_noop("Withdrew {} by the rule on no-shows"), leavers
    )
    away_rounds.forget_to_come(tournament, leavers)
    draft_upkeep.refresh_draft(tournament)
    seated = Side.objects.filter(entry__in=leavers, table__status=Table.Status.SEATED).select_related("entry")
    if side := seated.first():
        reseating.spare_a_bye(tournament, side.entry)
    deadlines.follow(tournament)
    body = phrase("So you are withdrawn. Your results stand, and the organiser can let you back in.")
    emit(_notices(tournament, leavers, counts, phrase("you are withdrawn for not coming"), body))


def _notices(
    tournament: Tournament, entries: Sequence[Entry], counts: dict[UUID, int], subject: Phrase, body: Phrase
) -> Iterator[Notice]:
    link = settings.PUBLIC_URL + reverse("tournaments:tournament", args=[tournament.id])
    for entry in entries:
        count = counts[entry.id]
        missed = nphrase("You did not come to {count} table.", "You did not come to {count} tables.", count)
        title, text = joined([tournament, subject], ": "), joined([missed, body], " ")
        for player in filter(None, (entry.player, entry.partner)):
            yield Notice(player, "table", title, text, link, uuid4().hex)
