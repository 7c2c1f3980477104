"""Seasons, their divisions and members, and ending one. Each action locks the league."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from django.db.models import Max, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from games.translation import joined, phrase
from tongist.accounts.models import User
from tongist.core.problems import Invalid, Problem
from tournaments.log.setting_names import setting_phrase
from tournaments.models import Division, DivisionMember, Entry, League, Season, Tournament
from tournaments.services.base import journal, limits
from tournaments.services.base.checks import fill
from tournaments.services.base.freshness import Fact
from tournaments.services.base.locking import acting, acting_in_league
from tournaments.services.entries import entries
from tournaments.services.leagues import freshness, season_tables

MAX_DIVISIONS = 50
_MOVES = {
    ("promoted", False): gettext_noop("Promoted {} to {}"),
    ("promoted", True): gettext_noop("Promoted {} to {}, by lot"),
    ("relegated", False): gettext_noop("Relegated {} to {}"),
    ("relegated", True): gettext_noop("Relegated {} to {}, by lot"),
}


def create_season(actor: User, league: League, divisions: Sequence[str] = (), **values: Any) -> Season:
    """`divisions` are names, the top one first. With none, the season has a single division."""
    with acting_in_league(actor, league):
        season = _add_season(league, values)
        for name in divisions or ["Division 1"]:
            _add_division(season, name, "divisions")
        journal.record(actor, league, "season_created", gettext_noop("Created the season {}"), season.name)
    return season


def change_season(actor: User, season: Season, **values: Any) -> Season:
    with _changing(actor, season):
        if changed := fill(season, values):
            season.save()
            what = joined(
                phrase("{setting} to {value}", setting=setting_phrase(name), value=getattr(season, name))
                for name in changed
            )
            journal.record(
                actor, season.league, "season_changed", gettext_noop("Changed {}: {}"), season.name, what
            )
    return season


def add_division(actor: User, season: Season, name: str) -> Division:
    """Below the others."""
    with _changing(actor, season):
        division = _add_division(season, name, "name")
        journal.record(
            actor, season.league, "division_added", gettext_noop("Added the division {}"), division
        )
    return division


def rename_division(actor: User, division: Division, name: str) -> Division:
    with _changing_division(actor, division) as league:
        before = str(division)
        if _name(division, name, "name"):
            division.save()
            journal.record(
                actor, league, "division_renamed", gettext_noop("Renamed {} to {}"), before, division.name
            )
    return division


def remove_division(actor: User, division: Division) -> None:
    with _changing_division(actor, division) as league:
        if division.tournaments.exists() or season_tables.table_of(division).rows:
            raise Problem(
                409, "division_in_use", _("Move this division's members and tournaments out first.")
            )
        if division.season.divisions.count() == 1:
            raise Problem(409, "last_division", _("A season needs at least one division."))
        division.members.all().delete()  # Only those who were taken out are left.
        Division.objects.filter(id=division.id).delete()
        # One at a time, from the top, so that no two share a level on the way.
        for lower in division.season.divisions.filter(level__gt=division.level):
            lower.level -= 1
            lower.save(update_fields=["level"])
        journal.record(actor, league, "division_removed", gettext_noop("Removed the division {}"), division)


def place_members(actor: User, division: Division, players: Sequence[User], reason: str = "") -> None:
    """Takes them out of the season's other divisions. They bring the results that counted for them there."""
    with _changing_division(actor, division) as league:
        season = division.season
        members = DivisionMember.objects.filter(division__season=season)
        placed = {member.player_id: member for member in members}
        limits.MEMBERS.require_room(members, len({player.id for player in players} - placed.keys()))
        homes = {row.player.id: t.division.id for t in season_tables.tables_of(season) for row in t.rows}
        begun = _begun_by_player(season)
        for player in dict.fromkeys(players):
            member = placed.get(player.id) or DivisionMember(player=player)
            home = member.division_id if member.pk else homes.get(player.id)
            if member.pk and home == division.id and not member.taken_out:
                continue
            if home != division.id:
                counting = [str(id_) for id_, played_in in begun[player.id] if home in (played_in, None)]
                member.brought = sorted({*member.brought, *counting})
            member.division, member.taken_out = division, False
            member.save()
            journal.record(
                actor,
                league,
                "member_placed",
                gettext_noop("Placed {} in {}"),
                player,
                division,
                reason=reason,
            )


def remove_members(actor: User, division: Division, players: Sequence[User], reason: str = "") -> None:
    """Their results stay in the table, but they go neither up nor down, nor on to the next season."""
    with _changing_division(actor, division) as league:
        present = {row.player for row in season_tables.table_of(division).staying}
        begun = _begun_by_player(division.season)
        for player in dict.fromkeys(players):
            if player not in present:
                raise Problem(
                    404,
                    "not_found",
                    _("{player} is not a member of {division}.").format(
                        player=player.name, division=division.name
                    ),
                )
            if begun[player.id]:
                # With no row, their results would make them a member again.
                division.members.update_or_create(player=player, defaults={"taken_out": True})
            else:
                division.members.filter(player=player).delete()
            journal.record(
                actor,
                league,
                "member_removed",
                gettext_noop("Took {} out of {}"),
                player,
                division,
                reason=reason,
            )


def members_of(division: Division) -> QuerySet[User]:
    """Those who were placed in it."""
    return User.objects.filter(divisions__division=division, divisions__taken_out=False)


def _begun_by_player(season: Season) -> dict[UUID, list[tuple[UUID, UUID]]]:
    """The tournaments that each has begun, with their divisions."""
    tournaments = season_tables.tournaments_of(season).exclude(status=Tournament.Status.CANCELLED)
    entries = Entry.objects.filter(tournament__in=tournaments, position__isnull=False)
    begun = defaultdict(list)
    for *players, tournament, division in entries.values_list(
        "player", "partner", "tournament", "tournament__division"
    ):
        for player in filter(None, players):
            begun[player].append((tournament, division))
    return begun


def members_to_enter(tournament: Tournament) -> list[User]:
    """Everyone in its division's table, but for those who have an entry already, even a withdrawn one."""
    if tournament.division is None:
        raise Problem(
            409, "no_division", _("This tournament counts for no division. Choose one in its settings.")
        )
    if tournament.teams:
        raise Problem(
            409, "wrong_kind_of_entry", _("This is a team event. Enter each pair, or import a roster.")
        )
    entered = set(tournament.entries.values_list("player_id", flat=True))
    rows = season_tables.table_of(tournament.division).staying
    return [row.player for row in rows if row.player.is_active and row.player.id not in entered]


def enter_division(actor: User, tournament: Tournament, only: Container[User] | None = None) -> list[Entry]:
    """In the order of the table, which is then also the order of entry."""
    with acting(actor, tournament) as tournament:
        players = [player for player in members_to_enter(tournament) if only is None or player in only]
        return entries.enter(actor, tournament, [entries.Newcomer(player) for player in players])


def under_way(season: Season) -> list[Tournament]:
    return [tournament for tournament in season_tables.tournaments_of(season) if tournament.under_way]


def not_started(season: Season) -> QuerySet[Tournament]:
    return season_tables.tournaments_of(season).filter(status=Tournament.Status.OPEN)


def next_name(season: Season | Tournament) -> str:
    """Counts the last number on, or both of a pair of years such as 2026/27."""
    numbers = re.search(r"(\d+[/-])?\d+(?=\D*$)", season.name)
    if numbers is None:
        return f"{season.name[:118]} 2"
    counted = re.sub(r"\d+", lambda digits: str(int(digits[0]) + 1).zfill(len(digits[0])), numbers[0])
    return (season.name[: numbers.start()] + counted + season.name[numbers.end() :])[:120]


def ending_facts(moves: Iterable[season_tables.Move], carried_over: Iterable[Tournament]) -> list[Fact]:
    """What a preview of the end shows."""
    destinations = ((move.player.id, move.destination.id) for move in moves)
    return [freshness.moves(destinations), freshness.carried_over(carried_over)]


def end_season(actor: User, season: Season, name: str = "", reason: str = "", digest: str = "") -> Season:
    """Returns the next season, the same one if asked again. `digest` is of the `ending_facts` seen."""
    with acting_in_league(actor, season.league) as league:
        season.refresh_from_db()
        if season.closed_at:
            return season.next_season
        # Locked, so that none of them starts between this look and the commit.
        list(season_tables.tournaments_of(season).select_for_update(no_key=True))
        if busy := under_way(season):
            names = ", ".join(map(str, busy))
            raise Problem(
                409,
                "tournaments_under_way",
                _("Still under way: {names}. Finish or cancel first.").format(names=names),
            )
        tables = season_tables.tables_of(season)
        moves = season_tables.moves_of(tables)
        freshness.require_fresh(ending_facts(moves, not_started(season)), digest)
        season.closed_at = timezone.now()
        season.save(update_fields=["closed_at"])
        carried = {"best_results": season.best_results, "promoted": season.promoted, "follows": season}
        following = _add_season(league, {"name": name.strip() or next_name(season), **carried})
        journal.record(
            actor,
            league,
            "season_ended",
            gettext_noop("Ended {} and began {}"),
            season,
            following,
            reason=reason,
        )
        _carry_over(actor, season, following, tables, moves)
    return following


def _carry_over(
    actor: User,
    season: Season,
    following: Season,
    tables: list[season_tables.DivisionTable],
    moves: list[season_tables.Move],
) -> None:
    heirs = {table.division: _add_division(following, table.division.name, "divisions") for table in tables}
    homes = {row.player: heirs[table.division] for table in tables for row in table.staying}
    for move in moves:
        homes[move.player] = heirs[move.destination]
        action = "promoted" if move.direction == "up" else "relegated"
        template = _MOVES[action, move.by_lot]
        journal.record(actor, season.league, action, template, move.player, homes[move.player])
    DivisionMember.objects.bulk_create(
        DivisionMember(division=division, player=player) for player, division in homes.items()
    )
    for division, heir in heirs.items():
        for tournament in not_started(season).filter(division=division):
            tournament.division = heir
            tournament.save(update_fields=["division"])
            journal.record(
                actor, tournament, "carried_over", gettext_noop("Moved the tournament to {}"), heir
            )


@contextmanager
def _changing(actor: User, season: Season) -> Iterator[League]:
    with acting_in_league(actor, season.league) as league:
        season.refresh_from_db()
        if season.closed_at:
            raise Problem(
                409, "season_closed", _("{season} has ended, and its table is final.").format(season=season)
            )
        yield league


@contextmanager
def _changing_division(actor: User, division: Division) -> Iterator[League]:
    with _changing(actor, division.season) as league:
        if not Division.objects.filter(id=division.id).exists():
            raise Problem(404, "not_found", _("This division has been removed."))
        division.refresh_from_db()
        yield league


def _add_season(league: League, values: dict[str, Any]) -> Season:
    limits.SEASONS.require_room(league.seasons.all())
    season = Season(league=league, number=(league.seasons.aggregate(last=Max("number"))["last"] or 0) + 1)
    fill(season, values)
    season.save()
    return season


def _add_division(season: Season, name: str, field: str) -> Division:
    division = Division(season=season, level=season.divisions.count() + 1)
    if division.level > MAX_DIVISIONS:
        raise Invalid(field, _("A season takes {most} divisions at most.").format(most=MAX_DIVISIONS))
    _name(division, name, field)
    division.save()
    return division


def _name(division: Division, name: str, field: str) -> bool:
    try:
        changed = fill(division, {"name": name})
    except Invalid as fault:
        raise Invalid(field, fault.reason) from None
    others = division.season.divisions.exclude(id=division.id)
    if any(other.name.casefold() == division.name.casefold() for other in others):
        raise Invalid(
            field, _("This season already has a division named {division}.").format(division=division.name)
        )
    return bool(changed)
