"""Carries a corrected result through the tables that were seated from it. The caller holds the lock.

Tables that no longer follow from the results are taken away here. `progress` seats their rounds again, each
once what it follows from has finished, since a replayed table has no result until then.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from typing import NamedTuple

from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from games.translation import Phrase, joined
from tongist.accounts.models import User
from tongist.core.problems import Invalid, Problem
from tournaments import access
from tournaments.formats import dependence, stages
from tournaments.formats.dependence import Where
from tournaments.formats.groups import with_groups
from tournaments.formats.kept import against_the_cut
from tournaments.formats.registry import format_of
from tournaments.formats.values import Competition, EntryId, Result
from tournaments.log import lines
from tournaments.models import Role, Round, Table, TableGame, Tournament
from tournaments.services.base import journal, kept_tables, log, reading
from tournaments.services.base.layout import (
    Layout,
    Placed,
    entries_at,
    has_begun_everywhere,
    layout_of,
    where,
)
from tournaments.services.play import draft_upkeep, matches, seating, table_rows


class LaterTables(StrEnum):
    """What becomes of later tables that have started or finished."""

    STAND = "stand"
    REPLAY = "replay"


class Fate(StrEnum):
    RESEATED = "reseated"
    STANDS = "stands"
    REPLAYED = "replayed"


_JOURNAL = {
    Fate.RESEATED: gettext_noop("After the correction, these are seated again: {}"),
    Fate.STANDS: gettext_noop("Let these stand despite the correction: {}"),
    Fate.REPLAYED: gettext_noop("Voided these, to be replayed after the correction: {}"),
}


class Affected(NamedTuple):
    where: Where
    label: Phrase
    entries: tuple[EntryId, ...]
    fate: Fate
    own: bool  # whoever makes the correction has played here
    needs_choice: bool = False  # False too where it stands unless a replay is asked for


@contextmanager
def correcting(
    actor: User, tournament: Tournament, table: Table, later_tables: str | None
) -> Iterator[list[Affected]]:
    """Change `table`'s result inside. Afterwards the list holds the later tables that this reached."""
    if later_tables not in (None, *LaterTables):
        raise Invalid("later_tables", _("Give stand or replay."))
    affected: list[Affected] = []
    if table.status != Table.Status.FINISHED:
        yield affected
        return
    before = reading.competition_of(tournament)
    yield affected
    table.refresh_from_db()
    after = reading.competition_of(tournament)
    if _result(before, where(table)) == _result(after, where(table)):
        return
    may_play_on = tournament.status != Tournament.Status.CANCELLED and not tournament.closed_early
    if not may_play_on and (later_tables == LaterTables.REPLAY or table.status != Table.Status.FINISHED):
        raise Problem(
            409, "already_ended", _("This tournament was ended early, so nothing in it can be replayed.")
        )
    if tournament.status != Tournament.Status.CANCELLED:
        _Propagation(actor, tournament, later_tables == LaterTables.REPLAY, affected).spread(table, before)
    if may_play_on:
        _reopen(tournament)
        draft_upkeep.refresh_draft(tournament)


def keep_cut(actor: User, tournament: Tournament, stage: int) -> None:
    """For a change of points in `stage`, such as a penalty. A cut that was published stands, and says so."""
    if stage == tournament.stages.count():
        return
    layout = layout_of(tournament.tables.filter(round__stage__number=stage + 1, round__published=True))
    if not layout:
        return
    missed, __ = against_the_cut(reading.competition_of(tournament), stage + 1)
    missed -= {entry for one, __ in kept_tables.told(tournament) for entry in one.stayed}
    affected = []
    for place, placed in sorted(layout.items()):
        if not missed.isdisjoint(placed.entries):
            missed.difference_update(placed.entries)
            log.append(tournament, lines.TableKept(*place), by=actor)
            label = kept_tables.phrase_of(placed.table.label, place)
            affected.append(Affected(place, label, placed.entries, Fate.STANDS, own=False))
    tell_journal(actor, tournament, affected)


def require_choice(affected: list[Affected], later_tables: str | None, may_choose: bool) -> None:
    started = [str(table.label) for table in affected if table.needs_choice]
    reach = _("This changes who should have sat at tables that have started: {started}.").format(
        started=", ".join(started[:10])
    )
    if any(table.own for table in affected):
        raise Problem(
            403,
            "own_game",
            _("{reach} You sit at one, so another organiser or a named referee must decide.").format(
                reach=reach
            ),
        )
    if started and not may_choose:
        raise Problem(
            403, "forbidden", _("{reach} An organiser must decide what becomes of them.").format(reach=reach)
        )
    if started and later_tables is None:
        raise Problem(
            409,
            "choice_needed",
            _("{reach} Say whether those later tables stand or are replayed.").format(reach=reach),
        )


def tell_journal(actor: User, tournament: Tournament, affected: list[Affected]) -> None:
    for fate, template in _JOURNAL.items():
        if labels := [table.label for table in affected if table.fate is fate]:
            journal.record(actor, tournament, "corrected", template, joined(labels))


def _result(competition: Competition, place: Where) -> Result | None:
    results = competition.stages[place.stage - 1].results
    return next(
        (result for result in results if (result.round, result.group, result.number) == place[1:]), None
    )


def _reopen(tournament: Tournament) -> None:
    """A finished tournament runs again if the correction leaves anything to play."""
    if tournament.status == Tournament.Status.FINISHED and seating.has_more_to_play(tournament):
        tournament.status, tournament.ended_at = Tournament.Status.RUNNING, None
        tournament.save(update_fields=["status", "ended_at"])
        journal.record(
            None,
            tournament,
            "reopened",
            gettext_noop("The tournament was reopened by a correction"),
            line=lines.TournamentReopened(),
        )


class _Propagation:
    def __init__(self, actor: User, tournament: Tournament, replay: bool, affected: list[Affected]) -> None:
        self.actor, self.tournament, self.replay, self.affected = actor, tournament, replay, affected
        self.undecided: Layout = {}  # tables whose result is now yet to come
        self.frozen = tournament.closed_early  # nothing is seated any more, so every table stands

    def spread(self, table: Table, before: Competition) -> None:
        own = table.round.stage
        if (not self.frozen and self._insert_reset(table)) or table.status != Table.Status.FINISHED:
            self.undecided = layout_of(Table.objects.filter(id=table.id))
        later = Q(stage__number__gt=own.number) | Q(stage=own, number__gt=table.round.number)
        for round_ in Round.objects.filter(later, stage__tournament=self.tournament).select_related("stage"):
            if self.frozen and not round_.stage.field:
                continue
            if round_.stage == own and format_of(own).follows_standings and has_begun_everywhere(round_):
                continue  # It stands, and at thousands of tables it takes seconds to seat.
            # Read again each time, so that a result which has just been voided leads nowhere.
            after, stage = reading.competition_of(self.tournament), round_.stage.number
            if stage != own.number and not any(place.stage < stage for place in self.undecided):
                staying = layout_of(
                    Table.objects.filter(round__stage=round_.stage, round__number__lt=round_.number)
                )
                pinned = {entry for placed in staying.values() for entry in placed.entries}
                after = with_groups(after, stage, dependence.cut_again(after, stage, pinned))
            self._mend(round_, before, after, after_a_cut=stage != own.number)

    def _insert_reset(self, table: Table) -> bool:
        """A grand final may now call for its reset, which was passed over when the next stage was seated."""
        stage, number = table.round.stage, table.round.number + 1
        moved_on = Round.objects.filter(stage__tournament=self.tournament, stage__number__gt=stage.number)
        if not format_of(stage).has_optional_round or not moved_on.exists():
            return False
        if stage.seated_rounds.filter(number=number).exists():
            return False
        if not stages.seat_round(reading.competition_of(self.tournament), stage.number, number):
            return False
        self._leave_gaps(Round.objects.create(stage=stage, number=number))
        journal.record(
            None, self.tournament, "round_seated", gettext_noop("Added the reset to stage {}"), stage.number
        )
        return True

    def _mend(self, round_: Round, before: Competition, after: Competition, *, after_a_cut: bool) -> None:
        # Locked, or a last `ready` could deal a table between looking at it and taking it away.
        list(matches.open_games(round_.tables.all()).select_for_update(no_key=True))
        layout = layout_of(round_.tables.all())
        in_doubt = dependence.dependents(before, entries_at(self.undecided), entries_at(layout))
        was, now = _expected(before, round_), _expected(after, round_)
        # A table that was let stand may have become right again.
        seated = {place: frozenset(placed.entries) for place, placed in layout.items()}
        stale = {at for at in was.keys() | now.keys() if now.get(at) not in (was.get(at), seated.get(at))}
        # After a swap, an entry that no longer belongs in the round may sit anywhere in it.
        dropped = set().union(*was.values()) - set().union(*now.values())
        in_doubt |= {place for place, placed in layout.items() if not dropped.isdisjoint(placed.entries)}
        stale |= in_doubt
        if format_of(round_.stage).follows_standings:
            # A Swiss round is seated whole. Once begun it stands, unless the wrong entries may be in it.
            begun = {at.group for at, placed in layout.items() if placed.started}
            regrouped = {place.group for place in stale} - begun
            for place in sorted(in_doubt) if after_a_cut else ():
                if self.replay:
                    regrouped.add(place.group)
                elif place.group in begun:
                    self._let_stand(place, layout[place])
            stale = {place for place in layout if place.group in regrouped}
        for place in sorted(stale & layout.keys()):
            (self._let_stand if self.frozen else self._take_away)(place, layout[place])
        waits_anyway = round_.has_gaps and self.tournament.seats_ahead_in(round_.stage)
        if stale - layout.keys() and not self.frozen and not waits_anyway:
            self._leave_gaps(round_)

    def _leave_gaps(self, round_: Round) -> None:
        Round.objects.filter(id=round_.id).update(has_gaps=True)
        if round_.published:
            line = lines.TablesRemoved(round_.stage.number, round_.number, "correction", ())
            log.append(self.tournament, line, by=self.actor)

    def _let_stand(self, place: Where, placed: Placed) -> None:
        """Nobody need be asked."""
        label = kept_tables.phrase_of(placed.table.label, place)
        self.affected.append(Affected(place, label, placed.entries, Fate.STANDS, own=False))
        log.append(self.tournament, lines.TableKept(*place), by=self.actor)

    def _take_away(self, place: Where, placed: Placed) -> None:
        table, label = placed.table, kept_tables.phrase_of(placed.table.label, place)
        if_started = Fate.REPLAYED if self.replay else Fate.STANDS
        fate = if_started if placed.started else Fate.RESEATED
        if placed.started:
            access.require_impartial(self.actor, self.tournament, placed.entries, Role.ORGANISER)
        own = placed.started and table.games.filter(void=False, game__seats__player=self.actor).exists()
        self.affected.append(Affected(place, label, placed.entries, fate, own, placed.started))
        if fate is Fate.STANDS:
            log.append(self.tournament, lines.TableKept(*place), by=self.actor)
        else:
            matches.set_games_aside(self.actor, [table], TableGame.Cause.CORRECTION)
            Round.objects.filter(id=table.round_id).update(has_gaps=True)
            table_rows.discard(self.tournament, [table], "correction", self.actor)
            self.undecided[place] = placed


def _expected(competition: Competition, round_: Round) -> dict[Where, frozenset[EntryId]]:
    stage = round_.stage.number
    return {
        Where(stage, round_.number, table.group, table.number): frozenset(table.entries)
        for table in stages.seat_round(competition, stage, round_.number)
    }
