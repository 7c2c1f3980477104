"""Pairs that the organiser wants kept apart, and a word for when they or club-mates cannot be."""

from uuid import UUID

from django.db.models import Count, Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop, ngettext

from games import translation
from tongist.accounts.models import User
from tongist.core.problems import Invalid
from tournaments.formats import apart, stages
from tournaments.formats.groups import with_groups
from tournaments.formats.preview import StagePreview
from tournaments.formats.registry import format_of
from tournaments.log import lines
from tournaments.models import ApartPair, Entry, Round, Side, Table, Tournament
from tournaments.services.base import journal, limits, reading, steps
from tournaments.services.base.locking import acting, require_not_ended
from tournaments.services.base.words import and_more
from tournaments.services.play import draft_upkeep

MOST_NAMED = 10


def pairs_of(tournament: Tournament) -> QuerySet[ApartPair]:
    return ApartPair.objects.filter(first__tournament=tournament).select_related("first", "second")


def keep_apart(actor: User, first: Entry, second: Entry, reason: str = "") -> ApartPair:
    with acting(actor, first.tournament) as tournament:
        require_not_ended(tournament)
        if first == second or first.tournament_id != second.tournament_id:
            raise Invalid("second", _("Choose two different entries of this tournament."))
        first, second = sorted((first, second), key=lambda entry: str(entry.id))
        if pair := pairs_of(tournament).filter(first=first, second=second).first():
            return pair
        limits.APART_PAIRS.require_room(pairs_of(tournament))
        pair = ApartPair.objects.create(first=first, second=second)
        _record(actor, tournament, pair, gettext_noop("Asked to keep {} and {} apart"), reason, is_apart=True)
    return pair


def let_meet(actor: User, pair: ApartPair, reason: str = "") -> None:
    with acting(actor, pair.first.tournament) as tournament:
        require_not_ended(tournament)
        if ApartPair.objects.filter(id=pair.id).delete()[0]:
            _record(
                actor,
                tournament,
                pair,
                gettext_noop("Stopped keeping {} and {} apart"),
                reason,
                is_apart=False,
            )


def warning_for(tournament: Tournament, round_: Round) -> str:
    """Blank unless some who were to be kept apart in this round share a table."""
    stage = round_.stage
    if stage.number > 1 or round_.number > (1 if format_of(stage).is_bracket else tournament.apart_rounds):
        return ""
    sides = Side.objects.filter(table__round=round_).exclude(table__status=Table.Status.VOID).order_by()
    paired = ApartPair.objects.filter(first=OuterRef("entry"), second__sides__table=OuterRef("table"))
    ids: set[UUID] = set(sides.filter(Exists(paired)).values_list("table", flat=True))
    if tournament.keep_clubs_apart:
        by_club = sides.exclude(entry__club_number=None).values("table", "entry__club_number")
        ids.update(row["table"] for row in by_club.annotate(mates=Count("id")).filter(mates__gt=1))
    if not ids:
        return ""
    tables = Table.objects.filter(id__in=ids).values_list("number", "group")[:MOST_NAMED]
    place = _("{number} of group {group}") if stage.groups > 1 else "{number}"
    named = ", ".join(place.format(number=number, group=group) for number, group in tables)
    return ngettext(
        "Not everyone could be kept apart in {round}. Club-mates or a named pair meet at table {tables}.",
        "Not everyone could be kept apart in {round}. Club-mates or a named pair meet at tables {tables}.",
        len(ids),
    ).format(
        round=round_.name, tables=and_more(named, len(ids) - MOST_NAMED) if len(ids) > MOST_NAMED else named
    )


def warning_before_start(tournament: Tournament, first_stage: StagePreview) -> str:
    """A small field is seated on trial. In a big one, only a club with more entries than tables is seen."""
    entered = reading.taking_part(tournament)
    clubs = entered.exclude(club_number=None).order_by().values("club_number").annotate(size=Count("id"))
    largest = clubs.order_by("-size").values_list("size", flat=True).first() or 0
    if largest > 1 and not tournament.keep_clubs_apart:
        return _("Some entries share a club. To keep them apart, turn that on in the settings.")
    first = first_stage.rounds[0]
    if largest > (tables := len(first.tables) + first.byes):
        return _(
            "Not everyone can be kept apart: one club has {largest} entries, for {tables} tables."
        ).format(largest=translation.number(largest), tables=translation.number(tables))
    if first_stage.entrants > steps.BIG or not (largest > 1 or pairs_of(tournament).exists()):
        return ""
    if round_ := _first_clash(tournament):
        return _("In a trial draw, not everyone could be kept apart in round {round}.").format(round=round_)
    return ""


def _first_clash(tournament: Tournament) -> int | None:
    competition = reading.competition_of(tournament)
    record = competition.stages[0]
    competition = with_groups(competition, 1, stages.open_stage(competition, 1))
    circles = apart.circles_by_entry(competition.entries, record.apart)
    index = {entry: number for number, entry in enumerate(competition.entries)}
    for round_ in range(1, (record.apart_rounds if format_of(record.settings).all_play_all else 1) + 1):
        tables = stages.seat_round(competition, 1, round_)
        if apart.clashes(([index[entry] for entry in table.entries] for table in tables), circles):
            return round_
    return None


def _record(
    actor: User, tournament: Tournament, pair: ApartPair, template: str, reason: str, *, is_apart: bool
) -> None:
    line = lines.ApartSet((str(pair.first_id), str(pair.second_id)), is_apart)
    journal.record(
        actor, tournament, "kept_apart", template, pair.first, pair.second, reason=reason, line=line
    )
    draft_upkeep.refresh_draft(tournament)
