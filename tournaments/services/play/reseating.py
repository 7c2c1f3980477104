"""Seats a round, or the gaps that a correction left in it, again. The caller holds the tournament's lock."""

from django.db.models import Q
from django.utils.translation import gettext_noop

from tongist.accounts.models import User
from tournaments.formats import ahead, dependence, stages
from tournaments.formats.groups import with_groups
from tournaments.formats.registry import format_of
from tournaments.log import lines
from tournaments.models import Entry, Round, Side, Table, Tournament
from tournaments.services.base import journal, log, reading, times
from tournaments.services.base.layout import layout_of
from tournaments.services.play import draft_upkeep, seating, start_times, table_rows


def fill_next_gaps(tournament: Tournament) -> bool:
    """Seats what a correction took from a round, once all before it has finished. False if none is due."""
    round_ = seating.with_gaps(tournament).select_related("stage").first()
    if round_ is None:
        return False
    stage = round_.stage
    if seating.is_seated_ahead(tournament, round_):
        return False
    earlier = Q(round__stage__number__lt=stage.number) | Q(
        round__stage=stage, round__number__lt=round_.number
    )
    if tournament.tables.filter(earlier, status__in=seating.UNFINISHED).exists():
        return False
    round_.has_gaps, was = False, round_.starts_at
    times.open_window(tournament, round_)
    round_.save(update_fields=["has_gaps", "starts_at", "window_since", "window_ends_at"])
    if not round_.published:
        round_.tables.filter(starts_at=was).update(starts_at=round_.starts_at)
        draft_upkeep.refresh_draft(tournament)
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
    table_rows.add_tables(tournament, round_, table_rows.new_tables(tournament, seatings), groups, own_times)
    return True


def seat_again(tournament: Tournament, round_: Round, actor: User | None = None) -> None:
    """For a round none of whose tables has opened. A stage's first round also makes its cut again."""
    if seating.is_seated_ahead(tournament, round_) and format_of(round_.stage).is_bracket:
        _seat_fed_tables_again(tournament, round_, actor)
        return
    seating.require_no_gaps(tournament)
    if not table_rows.discard(tournament, round_.tables.all(), "reseat", actor) and round_.published:
        log.append(
            tournament, lines.TablesRemoved(round_.stage.number, round_.number, "reseat", ()), by=actor
        )
    competition, stage, groups = reading.competition_of(tournament), round_.stage.number, None
    if round_.number == 1:
        groups = stages.open_stage(competition, stage)
        competition = with_groups(competition, stage, groups)
    seatings = stages.seat_round(competition, stage, round_.number)
    table_rows.add_tables(tournament, round_, table_rows.new_tables(tournament, seatings), groups)
    round_.edited, round_.swaps = False, []
    round_.save(update_fields=["edited", "swaps"])


def _seat_fed_tables_again(tournament: Tournament, round_: Round, actor: User | None) -> None:
    seating.require_no_gaps(tournament, but_for_feeders=True)
    if not table_rows.discard(tournament, round_.tables.all(), "reseat", actor):
        line = lines.TablesRemoved(round_.stage.number, round_.number, "reseat", ())
        log.append(tournament, line, by=actor)
    round_.has_gaps, round_.edited = True, False
    round_.save(update_fields=["has_gaps", "edited"])
    for part in list(ahead.parts(seating.play_of(tournament))):
        if part.round < round_.number:
            seating.seat_part(tournament, part, table_rows.new_tables(tournament, part.seatings))
        elif part.round == round_.number:
            round_.has_gaps = part.partial
            round_.save(update_fields=["has_gaps"])
            table_rows.add_tables(tournament, round_, table_rows.new_tables(tournament, part.seatings), None)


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
    stranded = seating.is_unopened(round_) and others.count() == 1
    return round_ if stranded and not seating.with_gaps(tournament).exists() else None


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
