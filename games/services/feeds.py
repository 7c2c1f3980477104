"""What the stream of a game, and the stream of an account, have to tell."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import ClassVar
from uuid import UUID

from django.db.models import Q, Sum
from django.utils import timezone

from games import access, history, topics
from games.engine.state import Status
from games.models import Game, Seat
from games.services import reading
from tongist.accounts.models import User
from tongist.core.streams.feeds import Batch, Shared, Subject, frame

EVENTS_AT_A_TIME = 200
# A game's end is dated before it commits, and by another host's clock.
LATE_ENDINGS = timedelta(minutes=1)


class GameFeed:
    rest_seconds: ClassVar[float] = 0

    def __init__(self, viewer: User | None, game: Game, after: int) -> None:
        self.viewer, self.game_id, self.after = viewer, game.id, after
        seated = viewer is not None and history.state_of(game).seat_of(str(viewer.id)) is not None
        # All spectators see the same, so they share one reading.
        self.player = viewer if seated else None
        self.subjects = [Subject(topics.game(game.id), _heads, game.id)]
        if game.host is not None and not seated:
            self.subjects.append(access.audience_of(game.host))

    def read(self, shared: Shared) -> Batch:
        game = shared(_game, self.game_id)
        if not (self.player or shared(access.may_watch, None, game) or access.may_watch(self.viewer, game)):
            return Batch(last=True)
        frames = b""
        if self.after < game.seq:
            frames = shared(_event_frames, self.player, game, self.after)
            self.after = min(self.after + EVENTS_AT_A_TIME, game.seq)
        if self.after < game.seq:
            return Batch(frames, more=True)
        if game.ended_at is None:
            return Batch(frames)
        return Batch(frames + frame({"status": game.status}, event="end"), last=True)


class AccountFeed:
    """Tells how things stand, not each step: a turn that came and went unseen is not told."""

    rest_seconds: ClassVar[float] = 0

    def __init__(self, account: User) -> None:
        self.account = account.id
        self.subjects = [Subject(topics.player(account.id), _progress, account.id)]
        self.read_at = timezone.now()
        # What was over before the stream opened is not news.
        self.told = {text for text, waits in _news(self.account, self.read_at).items() if not waits}

    def read(self, shared: Shared) -> Batch:
        now = timezone.now()
        news = _news(self.account, self.read_at)
        frames = b"".join(text for text in news if text not in self.told)
        self.told, self.read_at = set(news), now
        return Batch(frames)


def _news(account: UUID, since: datetime) -> dict[bytes, bool]:
    """Every frame that is true of the account now, and whether it asks for a move."""
    news = {
        frame({"game": game, "seq": seq}, event="ruling"): False for game, seq in access.rulings_for(account)
    }
    recent = Q(game__ended_at=None) | Q(game__ended_at__gte=since - LATE_ENDINGS)
    seats = Seat.objects.filter(recent, player=account).order_by("game__created_at")
    columns = ("game__host", "game__seq", "game__status", "game__awaited", "game__due_at", "game__ended_at")
    for number, game, host, seq, status, awaited, deadline, ended_at in seats.values_list(
        "number", "game", *columns
    ):
        if ended_at is not None:
            news[frame({"game": game}, event="game_over")] = False
        elif awaited >> number & 1 and status == Status.WAITING:
            news[frame({"game": game, "tournament": host}, event="table_ready")] = True
        elif awaited >> number & 1:
            news[frame({"game": game, "seq": seq, "deadline": deadline}, event="your_turn")] = True
    return news


def _game(id: UUID) -> Game:
    return Game.objects.get(id=id)


def _event_frames(player: User | None, game: Game, after: int) -> bytes:
    events = reading.events_for(player, game, after, EVENTS_AT_A_TIME)
    return b"".join(frame(event, id=event["seq"]) for event in events)


def _heads(games: Collection[UUID]) -> dict[UUID, int]:
    return dict(Game.objects.filter(id__in=games).values_list("id", "seq"))


def _progress(accounts: Collection[UUID]) -> dict[UUID, int]:
    """Every event of any of an account's games adds one."""
    seats = Seat.objects.filter(player__in=accounts).order_by()
    return dict(seats.values_list("player").annotate(events=Sum("game__seq")))
