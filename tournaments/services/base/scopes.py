"""What each kind of form shows, and so what makes it stale. The admin and REST share these."""

from collections.abc import Callable
from functools import partial

from django.utils.translation import gettext as _

from tournaments.log import lines
from tournaments.log.concerns import Concern
from tournaments.models import Dispute, Entry, Penalty, Round, Side, Table, Tournament
from tournaments.services.base.freshness import Fact, Scope
from tournaments.services.base.layout import where

_STATUS = (
    lines.TournamentStarted,
    lines.TournamentPaused,
    lines.TournamentResumed,
    lines.TournamentFinished,
    lines.TournamentReopened,
)
_ENTRIES = (
    lines.EntriesAdded,
    lines.EntryAdmitted,
    lines.EntryCheckedIn,
    lines.EntryWithdrawn,
    lines.EntryDisqualified,
    lines.PlayerSubstituted,
    lines.SeedSet,
    lines.ClubSet,
    lines.ApartSet,
)


def _of_kinds(*kinds: type[lines.Line]) -> Callable[[Tournament], Scope]:
    return lambda tournament: Scope(tournament, partial(Concern, kinds))


announcing = _of_kinds()
entering = _of_kinds(lines.TournamentStarted)
settings = _of_kinds(lines.SettingsChanged, lines.TournamentStarted)
stages = _of_kinds(lines.SettingsChanged, lines.TournamentStarted, lines.RoundSeated, lines.StageOpened)
starting = _of_kinds(lines.SettingsChanged, lines.TournamentStarted, *_ENTRIES)
status = _of_kinds(*_STATUS)
ending = _of_kinds(*_STATUS, lines.RoundSeated)


def entry(row: Entry) -> Scope:
    def facts() -> list[Fact]:
        name = Entry.objects.values_list("name", flat=True).get(id=row.id)
        return [Fact(name, _("The entry is now named {name}.").format(name=name))]

    return Scope(row.tournament, partial(Concern, (lines.TournamentStarted,), entry=str(row.id)), facts)


def penalty(row: Penalty) -> Scope:
    return Scope(row.entry.tournament, partial(Concern, penalty=str(row.id)))


def dispute(row: Dispute) -> Scope:
    """A comment or a referee's name overwrites no result."""
    return Scope(row.table.tournament)


def round_(row: Round) -> Scope:
    concern = partial(Concern, round=(row.stage.number, row.number))
    return Scope(row.tournament, concern, partial(draft_facts, row))


def table(row: Table) -> Scope:
    return Scope(row.tournament, partial(table_concern, row), partial(_draft_table_facts, row))


def result(row: Table) -> Scope:
    def facts() -> list[Fact]:
        dealt = row.games.filter(game__round__gt=0).count()
        return [Fact(dealt, _("Cards have been dealt at this table. A typed result sets that game aside."))]

    return table(row)._replace(facts=facts)


def table_concern(row: Table) -> Concern:
    seated = Side.objects.filter(table=row).values_list("entry", flat=True)
    return Concern(tables={where(row)}, seated={str(id_) for id_ in seated})


def draft_facts(row: Round) -> list[Fact]:
    """None once the round is published, when the log takes over."""
    sides = Side.objects.filter(table__round=row, table__round__published=False)
    ordered = sides.exclude(table__status=Table.Status.VOID).order_by(
        "table__group", "table__number", "position"
    )
    seats = list(ordered.values_list("table__group", "table__number", "entry", "excused", "table__starts_at"))
    facts = [
        Fact([seat[:3] for seat in seats], _("The draft's players were swapped, or it was seated again.")),
        Fact([seat[2] for seat in seats if seat[3]], _("Who is excused from the draft has changed.")),
        Fact([seat[4] for seat in seats], _("The draft's times have changed.")),
    ]
    return facts if seats else []


def _draft_table_facts(row: Table) -> list[Fact]:
    sides = Side.objects.filter(table=row, table__round__published=False).order_by("position")
    seats = list(sides.values_list("entry", "excused", "table__starts_at"))
    return (
        [Fact(seats, _("This table's players, excuses or time have changed in the draft."))] if seats else []
    )
