"""A tournament's log in words, with today's names and the league's time zone."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import partial
from typing import NamedTuple

from django.db.models import Q

from tongist.accounts.models import User
from tournaments.log import chain, fold, lines, words
from tournaments.log.chain import Logged
from tournaments.log.state import State
from tournaments.models import LogLine, Stage, Tournament
from tournaments.models.settings import declared_settings
from tournaments.services.base import times
from tournaments.services.reports.history_overrides import OverrideFinder

# The lines that a later one's words or overrides can depend on: those of any round, and those of its own.
_OF_ANY_ROUND = (
    lines.TournamentCreated,
    lines.TournamentAdopted,
    lines.SettingsChanged,
    lines.TournamentStarted,
    lines.TournamentCancelled,
    lines.PenaltyGiven,
)
_OF_ITS_ROUND = (
    lines.RoundSeated,
    lines.TablesRemoved,
    lines.SidesDropped,
    lines.TableFinished,
    lines.TableReopened,
    lines.GameRuled,
)


class Told(NamedTuple):
    seq: int
    at: datetime
    by: str | None  # None where the server acted by itself
    text: str
    overrides: list[str]  # their kinds, as `verify` lists them


def tell(tournament: Tournament, rows: Iterable[LogLine]) -> list[Told]:
    """Any of the tournament's lines, in the order given. The queries do not grow with their number."""
    wanted = [chain.read_line(row.text, row.hash) for row in rows]
    if not wanted:
        return []
    background = _background(tournament, wanted)
    finder = OverrideFinder(tournament.id, wanted, background)
    labels = {
        name: str(setting.field.verbose_name)
        for model in (Stage, Tournament)
        for name, setting in declared_settings(model).items()
    }
    # A first telling, with blank names, shows which to fetch.
    entries: dict[str, str] = defaultdict(str)
    accounts: dict[str, str] = defaultdict(str)
    names = words.Names(entries, accounts, labels, partial(times.in_words, tournament.league))
    list(_told(wanted, background, finder, names))
    named = tournament.entries.filter(id__in=list(entries)).values_list("id", "name")
    entries.update({str(id_): name for id_, name in named})
    accounts.update({str(one.id): one.name for one in User.objects.filter(id__in=list(accounts))})
    by_seq = {one.seq: one for one in _told(wanted, background, finder, names)}
    return [by_seq[logged.seq] for logged in wanted]


def _background(tournament: Tournament, wanted: list[Logged]) -> list[Logged]:
    """Folding a whole large log for each page would take seconds."""
    in_these_rounds = Q(pk__in=[])
    for number in {getattr(logged.line, "round", None) for logged in wanted} - {None}:
        in_these_rounds |= Q(text__contains=f'"round":{number},')
    rows = tournament.log.filter(
        Q(type__in=[kind.type for kind in _OF_ANY_ROUND])
        | Q(in_these_rounds, type__in=[kind.type for kind in _OF_ITS_ROUND]),
        seq__lt=max(logged.seq for logged in wanted),
    )
    return [chain.read_line(*row) for row in rows.values_list("text", "hash")]


def _told(
    wanted: list[Logged], background: list[Logged], finder: OverrideFinder, names: words.Names
) -> Iterator[Told]:
    state, waiting = State(), background[::-1]
    for logged in sorted(wanted, key=lambda logged: logged.seq):
        while waiting and waiting[-1].seq < logged.seq:
            fold.apply(state, waiting.pop())
        line, kinds = logged.line, finder.kinds_in(logged, state)
        by = line.by and names.accounts[line.by]
        yield Told(logged.seq, logged.at, by, words.sentence(line, state, names), kinds)
