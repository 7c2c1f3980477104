"""A game as it stood at any of its events, for those who may see that far."""

from games import history
from games.engine import chain, events
from games.models import Game
from tongist.core.problems import Invalid


def locate(game: Game, round_: int | None, seq: int | None) -> tuple[int, int]:
    """The round that an event is in, or the event that deals a round. With neither, the latest event."""
    if seq is not None and not 1 <= seq <= game.seq:
        raise Invalid("seq", f"This game's events are 1 to {game.seq}.")
    deals = [
        (event.round, link.seq)
        for link in history.links(game)
        if isinstance(event := chain.read_event(link.text)[0], events.RoundDealt)
    ]
    if seq is None and round_ is not None:
        if round_ not in dict(deals):
            raise Invalid("round", f"Rounds dealt in this game so far: {game.round}.")
        return round_, dict(deals)[round_]
    seq = seq or game.seq
    found = max((number for number, dealt_at in deals if dealt_at <= seq), default=0)
    if round_ not in (None, found):
        raise Invalid("round", f"Event {seq} is in round {found}. Give a round or an event.")
    return found, seq
