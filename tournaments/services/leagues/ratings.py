"""Keeps each league's ratings equal to a replay of its games and rated results, in the order of time."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from heapq import merge
from operator import attrgetter
from typing import Any
from uuid import UUID

from django.db.models import Min, OuterRef, Q, QuerySet, Subquery
from django.utils.translation import gettext_noop

from games.engine.state import Status
from games.models import Game, Seat
from tongist.accounts.models import User
from tongist.core.background import enqueue
from tongist.core.db import bulk
from tongist.core.db.transactions import give_way, write_transaction
from tournaments import access
from tournaments.models import BoardResult, League, Rating, RatingChange, Role, TableGame
from tournaments.services.base import journal
from tournaments.services.leagues import board_ratings, rating_model
from tournaments.services.leagues.board_ratings import Contest
from tournaments.services.leagues.rating_model import NEWCOMER, Skill

STARTING_VALUE = 1500.0
VALUE_OF_A_MU = 40
THE_BEGINNING = datetime(1970, 1, 1, tzinfo=UTC)
FIGURES = ("mu", "sigma", "value", "games")
BATCH = 500
GAMES_A_STEP = 100


def ratings_of(league: League) -> QuerySet[Rating]:
    """Best first."""
    return league.ratings.select_related("player")


def sweep() -> None:
    games = _pending().order_by().values_list("table__tournament__league_id", flat=True)
    for league_id in games.union(BoardResult.objects.filter(rated=False).values_list("league_id")):
        enqueue("tournaments.rate", str(league_id))


def catch_up(league_id: UUID | str) -> None:
    """Replays from the earliest game that is new, set aside or changed."""
    with write_transaction():
        league = League.objects.select_for_update(no_key=True).get(id=league_id)
        if since := _claim_pending(league):
            _replay(league, since)


def catch_up_in_steps(league_id: UUID | str) -> None:
    """A big round's games are rated a few at a time, the earliest first, so that moves get in between."""
    while True:
        with write_transaction():
            league = League.objects.select_for_update(no_key=True).get(id=league_id)
            if not (since := _claim_pending(league, GAMES_A_STEP)):
                return
            _replay(league, since)
        give_way()


def rebuild(actor: User | None, league: League) -> int:
    """Returns how many games were rated. With no actor, the server's operator asks."""
    with write_transaction():
        league = League.objects.select_for_update(no_key=True).get(id=league.id)
        if actor is not None:
            access.require(actor, league.id, Role.ORGANISER)
        if league.rates_over_the_board:
            board_ratings.note_older_results(league)
        _claim_pending(league)
        games = _replay(league, THE_BEGINNING)
        if games == 1:
            template = gettext_noop("Rebuilt the ratings from {} game")
        else:
            template = gettext_noop("Rebuilt the ratings from {} games")
        journal.record(actor, league, "ratings_rebuilt", template, games)
    return games


def _pending() -> QuerySet[TableGame]:
    return TableGame.objects.filter(rated=False, game__ended_at__isnull=False)


def _claim_pending(league: League, most: int | None = None) -> datetime | None:
    """Marks games as rated before they are read, so a change that comes later marks them as pending again."""
    pending = (
        _pending().filter(table__tournament__league=league).select_for_update(skip_locked=True, of=["self"])
    )
    rows = list(pending.order_by("game__ended_at").values_list("game_id", "game__ended_at")[:most])
    times = [ended_at for _, ended_at in rows]
    for start in range(0, len(rows), BATCH):
        games = [game for game, _ in rows[start : start + BATCH]]
        TableGame.objects.filter(game__in=games).update(rated=True)
        times.append(RatingChange.objects.filter(game__in=games).aggregate(first=Min("at"))["first"])
    results = BoardResult.objects.filter(league=league, rated=False).select_for_update(skip_locked=True)
    claimed = results.order_by("at").values_list("id", "at")[: most if league.rates_over_the_board else None]
    if rows := list(claimed):
        BoardResult.objects.filter(id__in=[id_ for id_, _ in rows]).update(rated=True)
        times += [at for _, at in rows if league.rates_over_the_board]
    return min(filter(None, times), default=None)


def pending_since(league: League) -> datetime | None:
    """The ratings are up to date until this moment. None if they are so altogether."""
    pending = _pending().filter(table__tournament__league=league)
    times: list[datetime | None] = [pending.aggregate(first=Min("game__ended_at"))["first"]]
    if league.rates_over_the_board:
        times.append(
            BoardResult.objects.filter(league=league, rated=False).aggregate(first=Min("at"))["first"]
        )
    return min(filter(None, times), default=None)


def rate_games(
    league: League, ratings: dict[UUID, Rating], since: datetime = THE_BEGINNING
) -> Iterator[tuple[UUID, datetime, list[Rating]]]:
    """Moves `ratings` on, and gives the id of each game or `BoardResult`, its end and those that it moved."""
    house_bots = User.objects.filter(is_house_bot=True).values_list("id", flat=True)
    unrated = set() if league.rates_house_bots else set(house_bots)
    for one in merge(_games(league, since, unrated), board_ratings.contests(league, since, unrated)):
        if len(one.sides) < 2:
            continue
        teams = [
            [ratings.setdefault(player, _newcomer(league, player)) for player in side] for side in one.sides
        ]
        rule = rating_model.rate_by_first_rule if one.by_first_rule else rating_model.rate
        _move(
            teams, rule([[Skill(rating.mu, rating.sigma) for rating in team] for team in teams], one.places)
        )
        yield one.id, one.at, [rating for team in teams for rating in team]


def _games(league: League, since: datetime, unrated: set[UUID]) -> Iterator[Contest]:
    links, until = _rated(league, since).order_by("game__ended_at", "game_id"), league.first_rating_rule_until
    for link in links.select_related("game").prefetch_related("game__seats").iterator(BATCH):
        if at := link.game.ended_at:
            sides = _rated_sides(link, unrated)
            players, places = (
                [[seat.player_id for seat in side] for side in sides],
                [side[0].place or 0 for side in sides],
            )
            yield Contest(at, link.game_id, players, places, bool(until and at <= until))


def _rated(league: League, since: datetime) -> QuerySet[TableGame]:
    return TableGame.objects.filter(
        table__tournament__league=league,
        rated=True,
        void=False,
        game__status=Status.FINISHED.value,
        game__in=Game.objects.filter(ended_at__gte=since),
    )


def _ratings_at_stake(league: League, since: datetime) -> dict[UUID, Rating]:
    found = league.ratings.order_by()
    if since == THE_BEGINNING:
        return {rating.player_id: rating for rating in found}
    players = Seat.objects.filter(game__in=_rated(league, since).values("game")).values("player")
    changed = RatingChange.objects.filter(at__gte=since).values("rating")
    playing = Q(player__in=players)
    if league.rates_over_the_board:
        sides = board_ratings.sides_in(board_ratings.counted(league, since))
        playing |= Q(player__in=sides.values("player")) | Q(player__in=sides.values("partner"))
    return {one.player_id: one for one in (*found.filter(playing), *found.filter(id__in=changed))}


def _replay(league: League, since: datetime) -> int:
    ratings = _ratings_at_stake(league, since)
    touched = _rewind(league, ratings, since)
    changes: list[tuple[Any, ...]] = []
    games, figures = 0, attrgetter(*FIGURES)
    results = set(board_ratings.counted(league, since).values_list("id", flat=True))
    for id_, at, moved in rate_games(league, ratings, since):
        games += 1
        for rating in moved:
            touched.add(rating.player_id)
            changes.append((rating, *((None, id_) if id_ in results else (id_, None)), at, *figures(rating)))
    moved = [ratings[player] for player in touched]
    bulk.update(Rating, FIGURES, [(*figures(rating), rating.id) for rating in moved if rating.id])
    Rating.objects.bulk_create([rating for rating in moved if not rating.id], batch_size=BATCH)
    names = ["rating", "game", "result", "at", *FIGURES]
    bulk.insert(RatingChange, names, [(rating.id, *rest) for rating, *rest in changes])
    Rating.objects.filter(id__in=[rating.id for rating in moved if not rating.games]).delete()
    return games


def _rewind(league: League, ratings: dict[UUID, Rating], since: datetime) -> set[UUID]:
    """Puts `ratings` back to how they stood before `since`, and returns the players whom that changed."""
    undone = RatingChange.objects.filter(rating__league=league, at__gte=since)
    affected = league.ratings.all()
    if since != THE_BEGINNING:
        affected = affected.filter(id__in=undone.values("rating"))
    latest = RatingChange.objects.filter(rating=OuterRef("pk"), at__lt=since).order_by("-games").values("id")
    last_kept = dict(affected.annotate(last=Subquery(latest[:1])).values_list("player_id", "last"))
    kept = RatingChange.objects.in_bulk(list(filter(None, last_kept.values())))
    for player, change in last_kept.items():
        before = kept.get(change) or _newcomer(league, player)
        for name in FIGURES:
            setattr(ratings[player], name, getattr(before, name))
    undone.delete()
    return set(last_kept)


def _rated_sides(link: TableGame, unrated: set[UUID]) -> list[list[Seat]]:
    sides = defaultdict(list)
    for seat in link.game.seats.all():
        if not seat.absent and seat.player_id not in unrated:
            sides[seat.number % len(link.entries)].append(seat)
    return list(sides.values())


def _newcomer(league: League, player: UUID) -> Rating:
    return Rating(league=league, player_id=player, mu=NEWCOMER.mu, sigma=NEWCOMER.sigma, value=STARTING_VALUE)


def _move(teams: list[list[Rating]], skills: list[list[Skill]]) -> None:
    for team, rated in zip(teams, skills, strict=True):
        for rating, after in zip(team, rated, strict=True):
            rating.mu, rating.sigma, rating.games = after.mu, after.sigma, rating.games + 1
            rating.value = STARTING_VALUE + VALUE_OF_A_MU * (after.mu - NEWCOMER.mu)
