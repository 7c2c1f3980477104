"""Copying a tournament or a season. Whatever is declared as a setting is copied, so none is named here."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from datetime import UTC, datetime, timedelta
from typing import Any
from uuid import UUID

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_noop

from games.translation import joined, phrase
from tongist.accounts.models import User
from tongist.core.problems import Invalid, Problem
from tournaments.models import Division, DivisionMember, Entry, League, Season, Stage, Tournament
from tournaments.models.settings import Kind, declared_settings
from tournaments.services.base import journal, times
from tournaments.services.base.locking import acting_in_league
from tournaments.services.entries import apart
from tournaments.services.entries.entries import Newcomer, enter
from tournaments.services.leagues import season_tables, seasons
from tournaments.services.lifecycle import setup

MOST_IN_A_SEASON = 200
WEEK = timedelta(weeks=1)

Source = Tournament | Season


def copy_tournament(
    actor: User, source: Tournament, name: str, entries: bool = False, first_round_at: datetime | None = None
) -> Tournament:
    """Its times keep their distances from the first round's, on the league's wall clock."""
    with acting_in_league(actor, source.league) as league:
        source = Tournament.objects.get(id=source.id)
        first = times.start(league, first_round_at, "first_round_at")
        changes = _moved_times(league, source, _shift(league, [source], first))
        changes |= {"name": name, "division": _open_heir(source.division)}
        return _copy(actor, league, source, changes | ({"first_round_at": first} if first else {}), entries)


def copy_season(
    actor: User, source: Season, name: str, entries: bool = False, first_round_at: datetime | None = None
) -> Season:
    """With its divisions and tournaments. `entries` brings its members too. Nobody goes up or down."""
    with acting_in_league(actor, source.league) as league:
        source, originals = Season.objects.get(id=source.id), tournaments_in(source)
        if len(originals) > MOST_IN_A_SEASON:
            detail = phrase(
                "A season with more than {most} tournaments cannot be copied.", most=MOST_IN_A_SEASON
            )
            raise Problem(409, "too_many_tournaments", detail)
        first = times.start(league, first_round_at, "first_round_at")
        shift = _shift(league, originals, first)
        # With no time to move, the oldest of each division takes it: the others may be meant to follow.
        oldest = {one.division: one for one in reversed(originals)}.values()
        openers = set(oldest) if first and not first_time(originals) else set()
        divisions = list(source.divisions.all())
        chosen = [one.name for one in Season._meta.fields if one.editable and not one.is_relation]
        values = {field: getattr(source, field) for field in chosen} | {"name": name}
        season = seasons.create_season(actor, league, [one.name for one in divisions], **values)
        heirs = dict(zip(divisions, season.divisions.all(), strict=True))
        if entries:
            DivisionMember.objects.bulk_create(_members(source, heirs))
        for original in originals:
            assert original.division is not None
            changes = _moved_times(league, original, shift) | {"division": heirs[original.division]}
            if original in openers:
                changes["first_round_at"] = first
            try:
                _copy(actor, league, original, changes, entries)
            except Invalid as fault:
                raise Invalid(fault.field, joined([original.name, fault.words], ": ")) from None
    return season


def tournaments_in(source: Source) -> list[Tournament]:
    """Those that a copy takes, oldest first."""
    if isinstance(source, Tournament):
        return [source]
    standing = season_tables.tournaments_of(source).exclude(status=Tournament.Status.CANCELLED)
    return list(standing.select_related("division").order_by("created_at")[: MOST_IN_A_SEASON + 1])


def first_time(originals: Iterable[Tournament]) -> datetime | None:
    return min((one.first_round_at for one in originals if one.first_round_at), default=None)


def suggested_time(source: Source) -> datetime | None:
    """The first round of a copy that is given no time."""
    originals = tournaments_in(source)
    first = first_time(originals)
    return first and _moved(source.league, first, _shift(source.league, originals, None))


def _shift(league: League, originals: Sequence[Tournament], first: datetime | None) -> timedelta:
    """With no `first`, the fewest whole weeks that leave no time in the past."""
    set_times = [time for one in originals for time in _times_of(one).values()]
    if not set_times:
        return timedelta()
    if first:
        return _wall(league, first) - _wall(league, first_time(originals) or max(set_times))
    behind = _wall(league, timezone.now()) - _wall(league, min(set_times))
    return WEEK * max(0, behind // WEEK + 1)


def _times_of(tournament: Tournament) -> dict[str, datetime]:
    names = [name for name, one in declared_settings(Tournament).items() if one.kind == Kind.LOCAL_TIME]
    return {name: time for name in names if (time := getattr(tournament, name))}


def _moved_times(league: League, tournament: Tournament, shift: timedelta) -> dict[str, Any]:
    return {name: _moved(league, time, shift) for name, time in _times_of(tournament).items()}


def _moved(league: League, time: datetime, shift: timedelta) -> datetime:
    return (_wall(league, time) + shift).replace(tzinfo=league.zone).astimezone(UTC)


def _wall(league: League, time: datetime) -> datetime:
    return time.astimezone(league.zone).replace(tzinfo=None)


def _open_heir(division: Division | None) -> Division | None:
    """An ended season takes no tournament, so it counts for the same level of the one that followed."""
    while division and division.season.closed_at:
        division = Division.objects.filter(season__follows=division.season, level=division.level).first()
    return division


def _copy(
    actor: User, league: League, source: Tournament, changes: dict[str, Any], entries: bool
) -> Tournament:
    settings = {name: getattr(source, name) for name in declared_settings(Tournament)}
    stages = list(source.stages.values(*declared_settings(Stage)))
    copy = setup.create_tournament(actor, stages, league, **deepcopy(settings) | changes)
    journal.record(actor, copy, "copied", gettext_noop("Copied it from {}"), source.name)
    if entries and (originals := _entries_to_copy(source)):
        newcomers = [Newcomer(one.player, one.partner, one.name, one.seed, one.club) for one in originals]
        heirs = dict(zip(originals, enter(actor, copy, newcomers), strict=True))
        for pair in apart.pairs_of(source):
            if pair.first in heirs and pair.second in heirs:
                apart.keep_apart(actor, heirs[pair.first], heirs[pair.second])
    return copy


def _entries_to_copy(source: Tournament) -> list[Entry]:
    """Not those who withdrew or were disqualified. Missing one check-in is no withdrawal."""
    unchecked = source.journal.filter(action="left_out").values_list("subjects", flat=True)
    left_out = Q(id__in=[subjects[0][1] for subjects in unchecked], position=None)
    rows = source.entries.filter(
        Q(status__in=[Entry.Status.ENTERED, Entry.Status.WAITING]) | left_out,
        Q(partner=None) | Q(partner__is_active=True),
        player__is_active=True,
    )
    chosen: list[Entry] = []
    taken: set[UUID] = set()
    # Someone who was left out may have come in again with a newer entry.
    for entry in rows.select_related("player", "partner").order_by("-number"):
        if taken.isdisjoint(entry.account_ids):
            taken.update(entry.account_ids)
            chosen.append(entry)
    return sorted(chosen, key=lambda entry: (entry.status == Entry.Status.WAITING, entry.number))


def _members(source: Season, heirs: dict[Division, Division]) -> list[DivisionMember]:
    tables = season_tables.tables_of(source)
    homes = {row.player: heirs[table.division] for table in tables for row in table.staying}
    return [
        DivisionMember(division=home, player=player) for player, home in homes.items() if player.is_active
    ]
