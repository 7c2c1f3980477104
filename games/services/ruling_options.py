"""Which rulings a game would take as it stands. Each is tried on the engine, which has the conditions."""

from django.utils import timezone

from games.engine import commands
from games.engine.decide import decide
from games.engine.legality import Refusal
from games.engine.state import State
from games.services.rulings import KINDS, terms_of

# A trial is thrown away, so it needs neither a real referee nor the game's secret.
_NOBODY, _NO_SECRET = "", bytes(32)


def seats_open_to(state: State, kind: str) -> list[int]:
    return [seat for seat in range(len(state.players)) if _would_take(state, kind, seat)]


def is_open_to(state: State, kind: str) -> bool:
    return any(_would_take(state, kind, seat) for seat in range(len(state.players)))


def _would_take(state: State, kind: str, seat: int) -> bool:
    harmless = {"seat": seat, "points": 1, "round": state.round, "places": (1,) * len(state.players)}
    ruling = KINDS[kind](_NOBODY, "", *(harmless[name] for name in terms_of(kind)))
    try:
        decide(state, commands.Rule(ruling), timezone.now(), _NO_SECRET)
    except Refusal:
        return False
    return True
