"""Accounts that the server plays by itself. Each sees its own view alone, and moves as anyone else does."""

from collections.abc import Collection, Iterator
from datetime import timedelta
from itertools import count as numbers
from itertools import islice
from random import SystemRandom
from uuid import UUID

from django.contrib.auth.hashers import make_password
from django.utils import timezone
from django.utils.translation import gettext_lazy

from games.engine.bots import BOTS
from games.models import Game
from games.services import abandonment, clocks, moves, reading
from games.store import history, writer
from tongist.accounts.models import User
from tongist.core.db.faults import is_outage
from tongist.core.db.transactions import write_transaction
from tongist.core.problems import Problem

TREES = ("ash", "birch", "cedar", "elm", "fir", "hazel", "juniper", "larch", "maple", "oak", "rowan", "yew")
LEVELS = {
    "random": gettext_lazy("Easy: any legal move"),
    "sensible": gettext_lazy("Sensible"),
    "expert": gettext_lazy("Expert"),
}
USUAL_LEVEL = "sensible"
SWEEP_BATCH = 500
# These are mostly late because they wait for their ration, and then a second message only costs.
FRIENDLY_SWEEP_BATCH = 50
# The sweep leaves a move to its timer for this long, and then sends for it no more often than RESEND.
GRACE = timedelta(seconds=0.5)
RESEND = timedelta(seconds=3)


def house_bots(count: int, level: str = USUAL_LEVEL, *, besides: Collection[UUID] = ()) -> list[User]:
    """That many house bots, made if need be. One may sit at any number of tables."""
    strategy = "" if level == USUAL_LEVEL else level
    known = User.objects.filter(is_house_bot=True, is_active=True, strategy=strategy).exclude(id__in=besides)
    while len(bots := list(known.order_by("date_joined", "username_key")[:count])) < count:
        # A name that somebody else holds is passed over: the flag makes a house bot, and the name never does.
        taken = set(User.objects.filter(username_key__contains="-bot").values_list("username_key", flat=True))
        free = islice((name for name in _names(strategy) if name not in taken), count - len(bots))
        with write_transaction():
            User.objects.bulk_create(
                [_draft(name, strategy) for name in free], batch_size=500, ignore_conflicts=True
            )
    return bots


def play(game_id: UUID | str, seq: int) -> None:
    """Makes the house bot's move that is due at `seq`. Any later event has sent for a move of its own."""
    game = Game.objects.filter(id=game_id, seq=seq).first()
    if game is None or not game.awaited & game.house_seats:
        return
    try:
        _move(game)
    except Exception as error:
        if not is_outage(error):
            # Only a bot that has had its go can be timed out. One that merely waited gets the time back.
            clocks.run_clock(game.id, spare_house_bots=False)
        raise


def _move(game: Game) -> None:
    state = history.state_of(game)
    if abandonment.is_abandoned(game, state):
        with writer.locked(game.id) as locked:
            abandonment.end_if_abandoned(locked)
        return
    seat = next(seat for seat in state.awaited_seats if game.is_house_seat(seat))
    bot = User.objects.get(id=state.players[seat].account)
    if move := BOTS[bot.strategy or USUAL_LEVEL](reading.view_for(bot, state), SystemRandom()):
        try:
            moves.submit_move(bot, game.id, {**move, "seq": game.seq})
        except Problem as problem:
            if problem.code != "stale_seq":
                raise


def sweep() -> None:
    """Sends again for each move that is late, so that a lost message only delays it."""
    now = timezone.now()
    late = Game.objects.filter(house_due_at__lte=now - GRACE)
    if not late.exists():
        return
    late = late.select_for_update(skip_locked=True).order_by("unattended", "house_due_at")
    with write_transaction():
        games = [*late.exclude(host=None)[:SWEEP_BATCH], *late.filter(host=None)[:FRIENDLY_SWEEP_BATCH]]
        Game.objects.filter(id__in=[game.id for game in games]).update(house_due_at=now + RESEND)
        for game in games:
            writer.enqueue_house_bot(game)


def _names(strategy: str) -> Iterator[str]:
    kind = f"{strategy}-bot" if strategy else "bot"
    return (f"{tree}-{kind}{number if number > 1 else ''}" for number in numbers(1) for tree in TREES)


def _draft(name: str, strategy: str) -> User:
    return User(
        username=name,
        username_key=name,
        password=make_password(None),
        is_bot=True,
        is_house_bot=True,
        strategy=strategy,
    )
