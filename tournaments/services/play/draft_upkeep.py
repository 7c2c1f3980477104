"""Keeps a draft in step with what the rules would seat now. The caller holds the tournament's lock."""

from collections.abc import Iterable

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from msgspec.structs import replace

from tongist.core.problems import Problem
from tournaments.formats import stages
from tournaments.formats.values import EntryId, Seating
from tournaments.log import due, lines
from tournaments.models import Round, Stage, Tournament
from tournaments.services.base import journal, log, reading
from tournaments.services.play import drafts, holds, seating, table_rows


def refresh_draft(tournament: Tournament) -> None:
    """Lets a draft follow a change of entries, penalties, results or stages."""
    draft = reading.current_round(tournament)
    if not draft or draft.published or not tournament.under_way or seating.with_gaps(tournament).exists():
        return
    if following := _due_in_place_of(tournament, draft):
        seating.open_skipped(tournament, following)
        if following.groups is not None:
            table_rows.set_groups(tournament, draft.stage, following.groups, tell=draft.stage.number == 1)
        drafts.mend(tournament, draft, following.seatings)
        holds.refresh(tournament)
    elif seating.last_published(tournament):
        remove_draft(draft)
    else:
        drafts.mend(tournament, draft, ())  # A tournament that is under way always has a round.


def line_to_publish(tournament: Tournament, draft: Round) -> lines.RoundSeated:
    """It names the swaps that part the draft from what the rules seat now, so `verify` checks the rest."""
    seating.require_no_gaps(tournament)
    following = _due_in_place_of(tournament, draft)
    if following is None:
        raise Problem(409, "draft_outdated", _("Too few entries are left to play this round."))
    if _members(following.seatings) != _members(drafts.seatings_in(draft)):
        raise Problem(409, "draft_outdated", _("This draft does not seat those who are in. Seat it again."))
    swaps = tuple((swap.first, swap.second) for swap in drafts.swaps_in(draft, following.seatings))
    field = Stage.objects.values_list("field", flat=True).get(id=draft.stage_id)
    is_first = not Round.objects.filter(stage=draft.stage_id, number__lt=draft.number).exists()
    line = table_rows.round_as_it_stands(draft, groups=tuple(map(tuple, field)) if is_first else None)
    state = log.state_of(tournament.id)
    if due.why_not_due(state, line):
        named = replace(line, by_hand=True, swaps=swaps)
        line = replace(named, swaps=()) if due.why_not_due(state, due.before_swaps(named)) else named
    return line


def remove_deserted_draft(tournament: Tournament) -> None:
    """For when no table is unfinished: everyone has left the draft, so nothing waits for the organiser."""
    last = reading.current_round(tournament)
    if last and not last.published:
        remove_draft(last)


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
        table_rows.set_groups(tournament, stage, (), tell=False)


def _due_in_place_of(tournament: Tournament, draft: Round) -> stages.NextRound | None:
    """What the rules seat now. None if the draft is no longer the round that comes next."""
    last = seating.last_published(tournament)
    following = stages.next_round(reading.competition_of(tournament), seating.key_of(last) if last else None)
    return following if (following.stage, following.number) == seating.key_of(draft) else None


def _members(seatings: Iterable[Seating]) -> set[tuple[int, EntryId]]:
    return {(table.group, entry) for table in seatings for entry in table.entries}
