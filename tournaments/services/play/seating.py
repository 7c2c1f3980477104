"""Turns the formats' seatings into rounds and tables. The caller holds the tournament's lock."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID, uuid4

from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from msgspec.structs import astuple, replace

from tongist.accounts.models import User
from tongist.core.db import bulk
from tongist.core.problems import Problem
from tournaments.formats import ahead, dependence, stages
from tournaments.formats.groups import with_groups
from tournaments.formats.registry import format_of
from tournaments.formats.values import Competition, EntryId, Groups, Seating
from tournaments.log import due, lines
from tournaments.models import Entry, Round, Side, Stage, Table, TableGame, Tournament
from tournaments.models.base import InStage
from tournaments.services.base import journal, log, log_parts, reading, times
from tournaments.services.base.layout import layout_of
from tournaments.services.play import board_results, drafts, holds, start_times

UNFINISHED = (Table.Status.SEATED, Table.Status.PLAYING)
# A match that is held between two of its games is under way too.
UNDER_WAY = Q(status=Table.Status.PLAYING) | Q(
    Exists(TableGame.objects.filter(table=OuterRef("pk"), void=False)), status=Table.Status.SEATED
)


class NewTables(NamedTuple):
    seatings: Sequence[Seating]
    ids: list[UUID]
    write_sides: bulk.Write


class Plan(NamedTuple):
    following: stages.NextRound
    tables: NewTables


def is_between_rounds(tournament: Tournament) -> bool:
    return not (
        tournament.tables.filter(status__in=UNFINISHED).exists()
        or Round.objects.filter(Q(has_gaps=True) | Q(published=False), stage__tournament=tournament).exists()
    )


def remove_deserted_draft(tournament: Tournament) -> None:
    """For when no table is unfinished: everyone has left the draft, so nothing waits for the organiser."""
    last = reading.current_round(tournament)
    if last and not last.published:
        remove_draft(last)


def plan_next_round(tournament: Tournament) -> Plan:
    """It only reads, and needs no lock."""
    last = _last_published(tournament)
    return plan_after(tournament, reading.competition_of(tournament), _key(last) if last else None)


def plan_after(tournament: Tournament, competition: Competition, last: tuple[int, int] | None) -> Plan:
    following = stages.next_round(competition, last)
    return Plan(following, new_tables(tournament, following.seatings))


def seat_next_round(tournament: Tournament, plan: Plan) -> Round | None:
    """The whole round at once, so that nobody sees a part of it. None if there is nothing left to play."""
    following = plan.following
    _open_skipped(tournament, following)
    if not following.seatings:
        return None
    round_ = Round(stage=tournament.stages.get(number=following.stage), number=following.number)
    _begin(tournament, round_, plan.tables, following.groups)
    return round_


def play_of(tournament: Tournament) -> ahead.Play:
    published = Round.objects.filter(stage__tournament=tournament, published=True)
    rounds = {row[:2]: row[2] for row in published.values_list("stage__number", "number", "has_gaps")}
    waiting = {key for key, has_gaps in rounds.items() if has_gaps}
    return ahead.Play(reading.competition_of(tournament), reading.unfinished_of(tournament), rounds, waiting)


def seat_part(tournament: Tournament, part: ahead.Part, tables: NewTables) -> None:
    stage = tournament.stages.defer("field").get(number=part.stage)
    round_ = stage.seated_rounds.filter(number=part.round).first()
    if round_ is None:
        _begin(tournament, Round(stage=stage, number=part.round, has_gaps=part.partial), tables, None)
        return
    joins_others = round_.tables.exclude(status=Table.Status.VOID).exists()
    if not joins_others:
        times.open_window(tournament, round_)
    round_.has_gaps = part.partial
    round_.save(update_fields=["has_gaps", "starts_at", "window_since", "window_ends_at"])
    own_times = start_times.left_by_correction(tournament, round_)
    if joins_others:
        starts_at, window = start_times.for_latecomers(tournament, round_)
        soonest = window.get("window_ends_at")
        kept = {place: time for place, time in own_times.items() if soonest is None or time > soonest}
        own_times = {(one.group, one.number): starts_at for one in part.seatings if starts_at} | kept
    _add_tables(tournament, round_, tables, None, own_times)
    if joins_others and window:
        Table.objects.filter(id__in=tables.ids).update(**window)


def _begin(tournament: Tournament, round_: Round, tables: NewTables, groups: Groups | None) -> None:
    round_.published = not tournament.draft_rounds
    times.set_opening(tournament, round_)
    round_.save()
    _add_tables(tournament, round_, tables, groups)
    if round_.published:
        template = gettext_noop("Seated round {} of stage {}")
    else:
        template = gettext_noop("Seated round {} of stage {}, as a draft")
    journal.record(None, tournament, "round_seated", template, round_.number, round_.stage.number)


def line_to_publish(tournament: Tournament, draft: Round) -> lines.RoundSeated:
    """It names the swaps that part the draft from what the rules seat now, so `verify` checks the rest."""
    require_no_gaps(tournament)
    following = _due_in_place_of(tournament, draft)
    if following is None:
        raise Problem(409, "draft_outdated", _("Too few entries are left to play this round."))
    if _members(following.seatings) != _members(drafts.seatings_in(draft)):
        raise Problem(409, "draft_outdated", _("This draft does not seat those who are in. Seat it again."))
    swaps = tuple((swap.first, swap.second) for swap in drafts.swaps_in(draft, following.seatings))
    field = Stage.objects.values_list("field", flat=True).get(id=draft.stage_id)
    is_first = not Round.objects.filter(stage=draft.stage_id, number__lt=draft.number).exists()
    line = round_as_it_stands(draft, groups=tuple(map(tuple, field)) if is_first else None)
    state = log.state_of(tournament.id)
    if due.why_not_due(state, line):
        named = replace(line, by_hand=True, swaps=swaps)
        line = replace(named, swaps=()) if due.why_not_due(state, due.before_swaps(named)) else named
    return line


def round_as_it_stands(round_: Round, **more: Any) -> lines.RoundSeated:
    sides = Side.objects.filter(table__round=round_).exclude(table__status=Table.Status.VOID)
    seated = defaultdict(list)
    for table, entry in sides.values_list("table", "entry"):
        seated[table].append(str(entry))
    tables = list(round_.tables.exclude(status=Table.Status.VOID))
    excused = tuple(map(str, sides.filter(excused=True).order_by("entry_id").values_list("entry", flat=True)))
    entries = [tuple(seated[table.id]) for table in tables]
    return _seated(round_, list(map(log_parts.slot, tables)), entries, excused=excused, **more)


def has_more_to_play(tournament: Tournament) -> bool:
    return (
        tournament.tables.filter(status__in=UNFINISHED).exists()
        or _with_gaps(tournament).exists()
        or bool(_next_round(tournament, reading.current_round(tournament)).seatings)
    )


def fill_next_gaps(tournament: Tournament) -> bool:
    """Seats what a correction took from a round, once all before it has finished. False if none is due."""
    round_ = _with_gaps(tournament).select_related("stage").first()
    if round_ is None:
        return False
    stage = round_.stage
    if _is_seated_ahead(tournament, round_):
        return False
    earlier = Q(round__stage__number__lt=stage.number) | Q(
        round__stage=stage, round__number__lt=round_.number
    )
    if tournament.tables.filter(earlier, status__in=UNFINISHED).exists():
        return False
    round_.has_gaps, was = False, round_.starts_at
    times.open_window(tournament, round_)
    round_.save(update_fields=["has_gaps", "starts_at", "window_since", "window_ends_at"])
    if not round_.published:
        round_.tables.filter(starts_at=was).update(starts_at=round_.starts_at)
        refresh_draft(tournament)
        return True
    competition, groups = reading.competition_of(tournament), None
    if round_.number == 1:
        in_stage = layout_of(tournament.tables.filter(round__stage=stage)).values()
        pinned = {entry for placed in in_stage for entry in placed.entries}
        groups = dependence.cut_again(competition, stage.number, pinned)
        competition = with_groups(competition, stage.number, groups)
    standing = {
        (at.group, at.number): placed.entries for at, placed in layout_of(round_.tables.all()).items()
    }
    seatings = dependence.seat_gaps(competition, stage.number, round_.number, standing)
    own_times = start_times.left_by_correction(tournament, round_)
    _add_tables(tournament, round_, new_tables(tournament, seatings), groups, own_times)
    return True


def seat_again(tournament: Tournament, round_: Round, actor: User | None = None) -> None:
    """For a round none of whose tables has opened. A stage's first round also makes its cut again."""
    if _is_seated_ahead(tournament, round_) and format_of(round_.stage).is_bracket:
        _seat_fed_tables_again(tournament, round_, actor)
        return
    require_no_gaps(tournament)
    if not discard(tournament, round_.tables.all(), "reseat", actor) and round_.published:
        log.append(
            tournament, lines.TablesRemoved(round_.stage.number, round_.number, "reseat", ()), by=actor
        )
    competition, stage, groups = reading.competition_of(tournament), round_.stage.number, None
    if round_.number == 1:
        groups = stages.open_stage(competition, stage)
        competition = with_groups(competition, stage, groups)
    seatings = stages.seat_round(competition, stage, round_.number)
    _add_tables(tournament, round_, new_tables(tournament, seatings), groups)
    round_.edited, round_.swaps = False, []
    round_.save(update_fields=["edited", "swaps"])


def _seat_fed_tables_again(tournament: Tournament, round_: Round, actor: User | None) -> None:
    require_no_gaps(tournament, but_for_feeders=True)
    if not discard(tournament, round_.tables.all(), "reseat", actor):
        line = lines.TablesRemoved(round_.stage.number, round_.number, "reseat", ())
        log.append(tournament, line, by=actor)
    round_.has_gaps, round_.edited = True, False
    round_.save(update_fields=["has_gaps", "edited"])
    for part in list(ahead.parts(play_of(tournament))):
        if part.round < round_.number:
            seat_part(tournament, part, new_tables(tournament, part.seatings))
        elif part.round == round_.number:
            round_.has_gaps = part.partial
            round_.save(update_fields=["has_gaps"])
            _add_tables(tournament, round_, new_tables(tournament, part.seatings), None)


def refresh_draft(tournament: Tournament) -> None:
    """Lets a draft follow a change of entries, penalties, results or stages."""
    draft = reading.current_round(tournament)
    if not draft or draft.published or not tournament.under_way or _with_gaps(tournament).exists():
        return
    if following := _due_in_place_of(tournament, draft):
        _open_skipped(tournament, following)
        if following.groups is not None:
            _set_groups(tournament, draft.stage, following.groups, tell=draft.stage.number == 1)
        drafts.mend(tournament, draft, following.seatings)
        holds.refresh(tournament)
    elif _last_published(tournament):
        remove_draft(draft)
    else:
        drafts.mend(tournament, draft, ())  # A tournament that is under way always has a round.


def remove_draft(draft: Round) -> None:
    tournament, stage = draft.tournament, draft.stage
    journal.record(
        None,
        tournament,
        "draft_removed",
        gettext_noop("The draft of {} is no longer needed"),
        draft.name_phrase,
    )
    draft.tables.all().delete()
    draft.delete()
    if stage.number > 1 and not stage.seated_rounds.exists():
        _set_groups(tournament, stage, (), tell=False)


def require_no_gaps(tournament: Tournament, *, but_for_feeders: bool = False) -> None:
    """`but_for_feeders` allows a bracket in play to lack the tables that are not fed yet."""
    waiting = list(_with_gaps(tournament).with_stage())
    if waiting and but_for_feeders and (latest := reading.current_round(tournament)):
        waiting = [
            one for one in waiting if one.stage != latest.stage or not _is_seated_ahead(tournament, one)
        ]
    if waiting:
        raise Problem(
            409,
            "awaiting_replay",
            _(
                "After a correction, tables wait to be seated again. They are once any replayed table has "
                "finished, unless the tournament is paused."
            ),
        )


def round_to_spare_a_bye(tournament: Tournament, leaver: Entry) -> Round | None:
    """The published Swiss round that is seated again if `leaver` goes, so that no bye comes out of turn.

    One in which anything was arranged by hand stands, and so does one whose players arrange their times.
    """
    if tournament.times_are_agreed:
        return None
    round_ = reading.current_round(tournament)
    if not round_ or not round_.published or round_.edited or not format_of(round_.stage).follows_standings:
        return None
    others = Side.objects.filter(
        table__in=round_.tables.filter(sides__entry=leaver, status=Table.Status.SEATED),
        entry__status=Entry.Status.ENTERED,
    ).exclude(entry=leaver)
    stranded = is_unopened(round_) and others.count() == 1
    return round_ if stranded and not _with_gaps(tournament).exists() else None


def spare_a_bye(tournament: Tournament, leaver: Entry) -> None:
    if round_ := round_to_spare_a_bye(tournament, leaver):
        seat_again(tournament, round_)
        journal.record(
            None,
            tournament,
            "reseated",
            gettext_noop("Seated round {} again without {}"),
            round_.number,
            leaver,
        )


def is_unopened(round_: Round) -> bool:
    return not round_.tables.filter(UNDER_WAY | Q(status=Table.Status.FINISHED)).exists()


def discard(tournament: Tournament, tables: Iterable[Table], cause: lines.Cause, actor: User | None) -> bool:
    """A table that ever had a game is kept as void, since the game refers to it. False if there were none.

    So is a draft's table after a correction, with its time and excuses, until the draft is mended.
    """
    rows = Table.objects.filter(id__in=[table.id for table in tables]).exclude(status=Table.Status.VOID)
    found = rows.exists()
    if found:
        remove(tournament, rows, removals(rows, cause), cause, actor)
    return found


def removals(rows: InStage[Table], cause: lines.Cause) -> list[lines.TablesRemoved]:
    removed = defaultdict(list)
    for at, placed in layout_of(rows.filter(round__published=True)).items():
        games = log_parts.game_heads(placed.table.games.all(), placed.entries)
        removed[at.stage, at.round].append(lines.RemovedTable(at.group, at.number, games))
    return [lines.TablesRemoved(*key, cause, tuple(removed[key])) for key in removed]


def remove(
    tournament: Tournament,
    rows: InStage[Table],
    told: Sequence[lines.TablesRemoved],
    cause: lines.Cause,
    actor: User | None,
) -> None:
    log.append(tournament, *told, by=actor)
    if cause == "correction":
        board_results.rate_again(rows)
    unused = rows.filter(games=None, disputes=None)
    (unused.filter(round__published=True) if cause == "correction" else unused).delete()
    rows.update(status=Table.Status.VOID)


def new_tables(tournament: Tournament, seatings: Sequence[Seating]) -> NewTables:
    rows = Entry.objects.filter(tournament=tournament).order_by().values_list("id", "player_id", "partner_id")
    accounts = {str(row[0]): row for row in rows} if seatings else {}
    ids = sorted(uuid4() for __ in seatings)  # An index takes them quicker in order.
    sides = [
        (table, position, *accounts[entry])
        for table, seating in zip(ids, seatings, strict=True)
        for position, entry in enumerate(seating.entries)
    ]
    return NewTables(
        seatings, ids, bulk.inserting(Side, ["table", "position", "entry", "player", "partner"], sides)
    )


def _add_tables(
    tournament: Tournament,
    round_: Round,
    new: NewTables,
    groups: Groups | None,
    own_times: Mapping[tuple[int, int], datetime] | None = None,
) -> None:
    """`groups` are the stage's, with its first round."""
    if groups is not None:
        # A later stage's groups are a cut, which is part of the draft.
        _set_groups(tournament, round_.stage, groups, tell=not round_.published and round_.stage.number == 1)
    own_times = own_times or {}
    slots = [
        lines.Slot(
            *(str(id_), one.group, one.number, one.label, one.rematches),
            own_times.get((one.group, one.number), round_.starts_at),
        )
        for id_, one in zip(new.ids, new.seatings, strict=True)
    ]
    names = ["tournament", "round", *lines.Slot.__struct_fields__]
    bulk.insert(Table, names, [(tournament.id, round_.id, *astuple(slot)) for slot in slots])
    new.write_sides()
    if round_.published:
        entries = [one.entries for one in new.seatings]
        log.append(tournament, _seated(round_, slots, entries, groups=groups, partial=round_.has_gaps))
    holds.refresh(tournament)


def _due_in_place_of(tournament: Tournament, draft: Round) -> stages.NextRound | None:
    """What the rules seat now. None if the draft is no longer the round that comes next."""
    last = _last_published(tournament)
    following = stages.next_round(reading.competition_of(tournament), _key(last) if last else None)
    return following if (following.stage, following.number) == _key(draft) else None


def _last_published(tournament: Tournament) -> Round | None:
    return Round.objects.filter(stage__tournament=tournament, published=True).with_stage().last()


def _key(round_: Round) -> tuple[int, int]:
    return round_.stage.number, round_.number


def _members(seatings: Iterable[Seating]) -> set[tuple[int, EntryId]]:
    return {(table.group, entry) for table in seatings for entry in table.entries}


def _is_seated_ahead(tournament: Tournament, round_: Round) -> bool:
    """Whether the tables that it lacks are left to `ahead`."""
    return round_.published and round_.number > 1 and tournament.seats_ahead_in(round_.stage)


def _with_gaps(tournament: Tournament) -> InStage[Round]:
    return Round.objects.filter(stage__tournament=tournament, has_gaps=True)


def _next_round(tournament: Tournament, last: Round | None) -> stages.NextRound:
    """It opens the stages on the way that have nothing to play."""
    following = stages.next_round(reading.competition_of(tournament), _key(last) if last else None)
    _open_skipped(tournament, following)
    return following


def _open_skipped(tournament: Tournament, following: stages.NextRound) -> None:
    for number, groups in following.skipped.items():
        _set_groups(tournament, tournament.stages.get(number=number), groups, tell=True)


def _set_groups(tournament: Tournament, stage: Stage, groups: Groups, *, tell: bool) -> None:
    field = [list(group) for group in groups]
    if tell and field != Stage.objects.values_list("field", flat=True).get(id=stage.id):
        log.append(tournament, lines.StageOpened(stage.number, groups))
    stage.field = field
    stage.save(update_fields=["field"])


def _seated(
    round_: Round, slots: Sequence[lines.Slot], entries: Sequence[tuple[EntryId, ...]], **more: Any
) -> lines.RoundSeated:
    return lines.RoundSeated(
        round_.stage.number,
        round_.number,
        tuple(entries),
        "swapped" in more,
        stages.ALGORITHM,
        tuple(slots),
        starts_at=round_.starts_at,
        **more,
    )
