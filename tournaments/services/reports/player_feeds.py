"""The streams behind a player's pages: the games that wait for them, their home page, and a dispute."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from typing import Any, ClassVar, NamedTuple, Self
from uuid import UUID

from django.db.models import Count, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from games import topics as game_topics
from games.engine.state import Status
from games.models import Game, Seat
from games.services.account_feeds import LATE_ENDINGS, Call, Progress, call_of, games_of
from games.store import rows
from tongist.accounts.models import User
from tongist.core.streams.feeds import Batch, Feed, Shared, Subject, frame
from tournaments import topics
from tournaments.models import Announcement, Dispute, Entry, Round, Ruling, Side, Table
from tournaments.services.disputes import disputes
from tournaments.services.reports import prospects, whereabouts

MOST_LISTED = 20


class Affairs(NamedTuple):
    facts: set[object]  # that the home page is drawn from
    events: int  # Without it, a turn that came and went between two checks would leave the stamp as it was.


class WaitingFeed(Feed):
    """It is read on each of the player's turns, so those that are read together share one query."""

    rest_seconds: ClassVar[float] = 0.1

    def __init__(self, account: User) -> None:
        self.account = account.id
        self.subjects = [games_of(account.id)]
        self.titles: dict[UUID, str] = {}
        self.told: object = None
        self.turns: set[Call | None] | None = None

    @classmethod
    def read_ahead(cls, feeds: Sequence[Self], shared: Shared) -> None:
        shared.each(_waiting, *(feed.account for feed in feeds))

    def has_seen(self, subject: Subject, stamp: object) -> bool:
        return isinstance(stamp, Progress) and self.turns == {
            call for call in stamp.calls if call.event != "game_over"
        }

    def read(self, shared: Shared) -> Batch:
        now, waiting = timezone.now(), shared.each(_waiting, self.account)[self.account]
        waiting.sort(key=lambda game: (game.deadline is None, game.deadline or now))
        listed = waiting[:MOST_LISTED]
        if unknown := [game for game in listed if game.id not in self.titles]:
            self.titles |= _titles(self.account, unknown)
        games = [
            {
                "game": game.id,
                "tournament": game.host,
                "title": self.titles[game.id],
                "status": game.status,
                "seq": game.seq,
                "deadline": game.deadline,
            }
            for game in listed
        ]
        state = {"games": games, "count": len(waiting)}
        # A table that is not dealt yet can change, and its call stay the same.
        dealt = all(game.status != Status.WAITING for game in waiting)
        self.turns = {call_of(game.id, game.seq, game.status, True) for game in waiting} if dealt else None
        is_news, self.told = state != self.told, state
        return Batch(frame(state | {"now": now}, event="waiting") if is_news else b"")


class HomeFeed(Feed):
    """Only the player's games wake it. A tournament would wake all its players at each table's end."""

    rest_seconds: ClassVar[float] = 0.25

    def __init__(self, account: User) -> None:
        self.account = account.id
        self.subjects = [Subject(game_topics.player(account.id), _affairs, account.id)]
        self.told: object = None

    @classmethod
    def read_ahead(cls, feeds: Sequence[Self], shared: Shared) -> None:
        shared.each(_affairs, *(feed.account for feed in feeds))

    def has_seen(self, subject: Subject, stamp: object) -> bool:
        return isinstance(stamp, Affairs) and stamp.facts == self.told

    def read(self, shared: Shared) -> Batch:
        state = shared.each(_affairs, self.account)[self.account].facts
        is_news, self.told = state != self.told, state
        return Batch(frame({}, event="changed") if is_news else b"")


class DisputeFeed(Feed):
    rest_seconds: ClassVar[float] = 0.25

    def __init__(self, viewer: User, dispute: Dispute) -> None:
        self.viewer, self.id = viewer, dispute.id
        self.subjects = [Subject(topics.tournament(dispute.table.tournament_id), _dispute_states, self.id)]
        self.told: object = None

    def read(self, shared: Shared) -> Batch:
        if not disputes.visible_to(self.viewer).filter(id=self.id).exists():
            return Batch(last=True)
        state = _dispute_states([self.id])[self.id]
        is_news, self.told = state != self.told, state
        return Batch(frame({"status": state[0]}, event="changed") if is_news else b"")


def _waiting(accounts: Collection[UUID]) -> dict[UUID, list[Game]]:
    recent = rows.recent_games(accounts, timezone.now())
    return {account: [game for seat, game in recent[account] if game.awaits(seat)] for account in accounts}


def _titles(account: UUID, games: Collection[Game]) -> dict[UUID, str]:
    others = defaultdict(list)
    seats = Seat.objects.filter(game__in=[game.id for game in games if game.host is None])
    for seat in seats.exclude(player=account).select_related("player"):
        others[seat.game_id].append(seat.player.name)
    hosted = whereabouts.of_games([game.id for game in games if game.host])
    return {
        game.id: str(hosted[game.id])
        if game.id in hosted
        else _("A game with {others}").format(others=", ".join(others[game.id]))
        for game in games
    }


def _dispute_states(ids: Collection[UUID]) -> dict[UUID, list[Any]]:
    found = Dispute.objects.filter(id__in=ids).order_by().values_list("id", "status", "referee", "lapses_at")
    return {id_: state for id_, *state in found.annotate(Count("comments"))}


def _affairs(accounts: Collection[UUID]) -> dict[UUID, Affairs]:
    events: Counter[UUID] = Counter()
    facts: dict[UUID, set[object]] = {account: set() for account in accounts}
    lately = timezone.now() - LATE_ENDINGS
    seats = Seat.objects.filter(Q(ended_at=None) | Q(ended_at__gte=lately), player__in=accounts)
    for seat in seats.select_related("game"):
        game = seat.game
        events[seat.player_id] += game.seq
        facts[seat.player_id].add((game.id, game.status, game.awaits(seat.number) and (game.deadline,)))
    for found in (
        Dispute.objects.filter(game__seats__player__in=accounts).values_list(
            "game__seats__player", "id", "status"
        ),
        Ruling.objects.filter(game__seats__player__in=accounts).values_list("game__seats__player", "id"),
    ):
        for account, *fact in found.order_by():
            facts[account].add(tuple(fact))
    own = Entry.objects.filter(Q(player__in=accounts) | Q(partner__in=accounts), prospects.is_current())
    for entry, of_entry in _of_entries(list(own.select_related("tournament").order_by())).items():
        for account in facts.keys() & entry.account_ids:
            facts[account] |= of_entry
    return {account: Affairs(facts[account], events[account]) for account in accounts}


def _of_entries(entries: Collection[Entry]) -> dict[Entry, set[object]]:
    tournaments = {entry.tournament_id for entry in entries}
    under_way = [entry.id for entry in entries if entry.tournament.under_way]
    rounds = Round.objects.filter(stage__tournament__in=tournaments, published=True)
    sides = Side.objects.filter(entry__in=under_way, table__round__published=True)
    of_table: tuple[str, ...] = (
        "table",
        "table__status",
        "table__starts_at",
        "table__time_set",
        "table__due_at",
        "table__paused",
        "table__held",
    )
    of_table += ("table__queued", "table__disputes", "table__disputes__status")
    facts: dict[UUID, set[object]] = defaultdict(set)
    for found in (
        Announcement.objects.filter(tournament__in=tournaments).values_list("tournament", "id"),
        rounds.values_list("stage__tournament", "id"),
        sides.values_list("entry", "place", "absent", "excused", *of_table),
        sides.filter(table__status=Table.Status.SEATED).values_list("entry", "table__sides__entry__name"),
    ):
        for id_, *fact in found.order_by():
            facts[id_].add(tuple(fact))
    places = prospects.waiting_places(entries)
    for entry in entries:
        cup = entry.tournament
        facts[entry.id] |= {
            (entry.id, entry.name, entry.status, entry.checked_in, places.get(entry.id), *entry.account_ids),
            (cup.id, cup.name, cup.status, cup.first_round_at),
            (cup.id, cup.check_in, cup.check_in_until, cup.check_in_has_closed),
        }
    return {entry: facts[entry.id] | facts[entry.tournament_id] for entry in entries}
