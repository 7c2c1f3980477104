"""What the stream of a game, and the stream of an account, have to tell."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import ClassVar
from uuid import UUID

from django.db.models import Count, Q, Sum
from django.utils import timezone

from games import access, topics
from games.engine.state import Status
from games.models import Game, Seat
from games.services import reading
from games.store import history, rows
from tongist.accounts.models import User
from tongist.core.streams.feeds import Batch, Feed, Shared, Subject, frame

EVENTS_AT_A_TIME = 200
# A game's end is dated before it commits, and by another host's clock.
LATE_ENDINGS = timedelta(minutes=1)


class GameFeed(Feed):
    rest_seconds: ClassVar[float] = 0

    def __init__(self, viewer: User | None, game: Game, after: int, *, stay: bool = False) -> None:
        """With `stay` it outlasts the game, and tells of rulings."""
        self.viewer, self.game_id, self.after, self.stay = viewer, game.id, after, stay
        self.seat = reading.seat_of(viewer, game)
        self.subjects = [Subject(topics.game(game.id), _heads, game.id)]
        if game.host is not None and self.seat is None:
            self.subjects.append(access.audience_of(game.host))

    def has_seen(self, subject: Subject, stamp: object) -> bool:
        return subject.stamps is _heads and stamp == self.after

    def read(self, shared: Shared) -> Batch:
        game = shared(_game, self.game_id)
        seated = self.seat is not None
        if not (seated or shared(access.may_watch, None, game) or access.may_watch(self.viewer, game)):
            return Batch(last=True)
        frames = b""
        if self.after < game.seq:
            frames = shared(_event_frames, self.seat, shared(_links, game, self.after))
            self.after = min(self.after + EVENTS_AT_A_TIME, game.seq)
        if self.after < game.seq:
            return Batch(frames, more=True)
        if game.ended_at is None or self.stay:
            return Batch(frames)
        return Batch(frames + frame({"status": game.status}, event="end"), last=True)


class AccountFeed(Feed):
    """Tells how things stand, not each step: a turn that came and went unseen is not told."""

    rest_seconds: ClassVar[float] = 0

    def __init__(self, account: User) -> None:
        self.account = account.id
        self.subjects = [games_of(account.id), Subject(topics.player(account.id), _rulings_made, None)]
        self.read_at = timezone.now()
        # What was over before the stream opened is not news.
        self.told = {text for text, waits in _news(self.account, self.read_at).items() if not waits}
        self.rulings_made = access.rulings_made()
        self.rulings = set(access.rulings_for(self.account))

    def read(self, shared: Shared) -> Batch:
        now, rulings_made = timezone.now(), shared(access.rulings_made)
        rulings = self.rulings if rulings_made == self.rulings_made else set(access.rulings_for(self.account))
        news = _news(self.account, self.read_at)
        frames = [
            frame({"game": game, "seq": seq}, event="ruling") for game, seq in sorted(rulings - self.rulings)
        ]
        frames += [text for text in news if text not in self.told]
        self.told, self.read_at, self.rulings_made, self.rulings = set(news), now, rulings_made, rulings
        return Batch(b"".join(frames))


def games_of(account: UUID) -> Subject:
    return Subject(topics.player(account), _progress, account)


def _news(account: UUID, since: datetime) -> dict[bytes, bool]:
    """Every frame that is true of the account's games now, and whether it asks for a move."""
    news = {}
    for seat, game in rows.recent_games(account, since - LATE_ENDINGS):
        if game.ended_at is not None:
            news[frame({"game": game.id}, event="game_over")] = False
        elif game.awaits(seat) and game.status == Status.WAITING:
            news[frame({"game": game.id, "tournament": game.host}, event="table_ready")] = True
        elif game.awaits(seat):
            news[frame({"game": game.id, "seq": game.seq, "deadline": game.due_at}, event="your_turn")] = True
    return news


def _game(id: UUID) -> Game:
    game = rows.game(id)
    assert game, "A game is never deleted."
    return game


def _links(game: Game, after: int) -> tuple[history.Link, ...]:
    return tuple(history.links(game, after, EVENTS_AT_A_TIME))


def _event_frames(seat: int | None, links: tuple[history.Link, ...]) -> bytes:
    return b"".join(frame(event, id=event["seq"]) for event in reading.events_seen(seat, links))


def _heads(games: Collection[UUID]) -> dict[UUID, int]:
    return dict(Game.objects.filter(id__in=games).values_list("id", "seq"))


def _progress(accounts: Collection[UUID]) -> dict[UUID, tuple[int, int]]:
    """Every event of an account's open or lately ended games adds one."""
    recent = Q(ended_at=None) | Q(ended_at__gte=timezone.now() - LATE_ENDINGS)
    seats = Seat.objects.filter(recent, player__in=accounts).order_by().values_list("player")
    return {id_: (games, events) for id_, games, events in seats.annotate(Count("id"), Sum("game__seq"))}


def _rulings_made(_: Collection[None]) -> dict[None, tuple[int]]:
    """Rulings are so rare that any of them may wake every account's stream."""
    return {None: (access.rulings_made(),)}
