"""Locks a game and appends to its chain. Nothing else writes an event."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from django.conf import settings
from django.db import OperationalError
from django.utils import timezone
from django.utils.translation import gettext as _

from games import topics
from games.engine import chain, events
from games.engine.commands import Command
from games.engine.decide import decide
from games.engine.evolve import begin
from games.engine.state import State, Status
from games.models import Game, Seat
from games.signals import game_ended
from games.store import history, left_seats, rows, shares
from games.store.summary import game_summary, seat_summaries
from tongist.core import heartbeat, stalls
from tongist.core.background import enqueue
from tongist.core.db import bulk
from tongist.core.db.statements import as_uuid
from tongist.core.db.transactions import is_disk_full, write_transaction
from tongist.core.keys import signing
from tongist.core.problems import Problem
from tongist.core.streams.wakeups import wake

# Deadlines nearer than this are handed to a worker's timer. It is longer than the sweep's period, so that
# each is handed over in time, and short, because a timer dies with its worker.
LOOK_AHEAD = timedelta(seconds=1.5)
# A house bot never pauses into this much of its clock.
HOUSE_BOT_MARGIN = timedelta(seconds=2)


class Request(NamedTuple):
    """The digests by which a move that is sent again is recognised."""

    key: str
    digest: str


class Expected(NamedTuple):
    """A move, as far as the cache can tell before its game is locked."""

    after: int
    request_key: str


class Opening(NamedTuple):
    first: events.GameCreated
    secret: bytes
    house_seats: int


class NoSuchGame(Problem):
    def __init__(self) -> None:
        super().__init__(404, "not_found", _("There is no game with this id."))


class LockedGame:
    """A game that this transaction alone may add to."""

    def __init__(self, game: Game, extras: rows.Extras = rows.NO_EXTRAS) -> None:
        self.game, self.extras = game, extras
        self.state = history.state_of(game, newest=extras.events)
        # Read after the lock, and never earlier than the last event, whose host's clock may be ahead.
        self.now = max(timezone.now(), self.state.at)

    def apply(self, command: Command, request: Request | None = None) -> None:
        """Decides `command` and stores its events. A refusal stores nothing."""
        game, before = self.game, self.state
        decision = decide(before, command, self.now, bytes.fromhex(game.secret))
        if not decision.events:
            return
        self.state = decision.state
        links = _extend_chain(game, decision.events, self.now, request)
        summary = {**game_summary(self.state), "failures": 0, "retry_at": None}
        summary["unattended"] = shares.is_left(game, self.state, shares.UNATTENDED_AFTER)
        if game.left_seats or game.patient:
            summary["left_seats"] = left_seats.after(game, before, self.state, decision.events, self.now)
        changed = [name for name, value in summary.items() if getattr(game, name) != value]
        for name in changed:
            setattr(game, name, summary[name])
        _schedule_house_bot(game, self.now)
        rows.add_events_and_save(
            links, game, ["seq", "head_hash", "head_signature", "house_due_at", *changed]
        )
        self._update_seats(before)
        history.remember(game, self.state)
        if self.state.deadline and self.state.clock_since == self.now:
            stalls.watch_commit(game.host or game.id)
        _enqueue_due_work(game, self.now)
        _wake_streams(game, self.state, decision.events)
        if self.state.is_over:
            game_ended.send(Game, game=game)

    def _update_seats(self, before: State) -> None:
        if before.players is self.state.players and before.ended_at == self.state.ended_at:
            return
        for number, (old, new) in enumerate(zip(*map(seat_summaries, (before, self.state)), strict=True)):
            if old != new:
                rows.save_seat(self.game.id, number, new)


@contextmanager
def locked(game_id: UUID | str, expected: Expected | None = None) -> Iterator[LockedGame]:
    """With `expected`, the lock's own statement also reads what a move needs."""
    try:
        with write_transaction():
            if expected is None:
                yield LockedGame(lock_row(game_id))
                return
            game, extras = rows.lock_for_move(as_uuid(game_id), *expected)
            if game is None:
                raise NoSuchGame
            yield LockedGame(game, extras)
    except OperationalError as error:
        if is_disk_full(error):
            heartbeat.note_full_disk()
        raise


def lock_row(game_id: UUID | str) -> Game:
    game = rows.game(as_uuid(game_id), lock=True)
    if game is None:
        raise NoSuchGame
    return game


def create(openings: Sequence[Opening], host: UUID | None, maker: UUID | None = None) -> list[Game]:
    """All at once, in a few statements however many there are."""
    now, games, links, seats = timezone.now(), [], [], []
    with write_transaction():
        for first, secret, house_seats in openings:
            state = begin(first, now)
            game = Game(
                id=UUID(first.game), secret=secret.hex(), host=host, created_at=now, **game_summary(state)
            )
            game.house_seats, game.maker = house_seats, maker
            games.append(game)
            links += _extend_chain(game, [first], now)
            seats += [{"game": game.id, "number": n, **seat} for n, seat in enumerate(seat_summaries(state))]
            _schedule_house_bot(game, now)
            history.remember(game, state)
            if state.deadline:
                stalls.watch_commit(host or game.id)
            _enqueue_due_work(game, now)
            _wake_streams(game, state, [first])
        bulk.creating(Game, games)()
        rows.add_events(links)
        bulk.insert(Seat, list(seats[0]) if seats else [], [list(seat.values()) for seat in seats])
    return games


def _enqueue_due_work(game: Game, now: datetime) -> None:
    """Tells a worker of work that is due now or soon. The sweep finds the rest."""
    if game.left_seats and game.owed_a_wait and game.due_at:
        enqueue("games.hold_turn", str(game.id), share=shares.share_of(game))
    if game.status == Status.SCORING:
        enqueue("games.score_round", str(game.id), share=shares.share_of(game))
    elif game.due_at and game.due_at <= now + LOOK_AHEAD and not (game.house_due_at or game.unattended):
        at = game.due_at if game.due_at > now else None
        enqueue("games.run_clock", str(game.id), at=at, share=shares.share_of(game))


def enqueue_house_bot(game: Game, at: datetime | None = None) -> None:
    enqueue("games.play_house_bot", str(game.id), str(game.seq), at=at, share=shares.share_of(game))


def _schedule_house_bot(game: Game, now: datetime) -> None:
    game.house_due_at = None
    if game.awaited & game.house_seats:
        pause = timedelta(seconds=settings.BOT_PACE if game.status == Status.PLAYING else 0)
        if game.due_at:
            # Only a part of what is left, since a turn may take several token actions.
            pause = max(timedelta(), min(pause, (game.due_at - now - HOUSE_BOT_MARGIN) / 3))
        # The game's own time stands still while the clock is behind its last event.
        game.house_due_at = min(now, timezone.now()) + pause
        enqueue_house_bot(game, game.house_due_at if pause else None)


def _wake_streams(game: Game, state: State, new: Sequence[events.Event]) -> None:
    concerns_all = state.is_over or any(isinstance(event, events.Ruling) for event in new)
    players = state.players if concerns_all else [state.players[seat] for seat in state.awaited_seats]
    if all(isinstance(event, events.SeatReady) for event in new):
        players = ()  # The others have been called already.
    wake(topics.game(game.id), *(topics.player(player.account) for player in players))


def _extend_chain(
    game: Game, new: Sequence[events.Event], at: datetime, request: Request | None = None
) -> list[rows.NewEvent]:
    secret, links = bytes.fromhex(game.secret), []
    for event in new:
        game.seq += 1
        text = chain.canonical_text(game.seq, event, at)
        game.head_hash = chain.next_hash(secret, game.head_hash, text)
        links.append(rows.NewEvent(game.id, game.seq, text, game.head_hash))
    game.head_signature = signing.sign(chain.receipt_message(game.id, game.seq, game.head_hash))
    if request:
        links[-1] = rows.NewEvent(game.id, game.seq, text, game.head_hash, *request, game.head_signature)
    return links
