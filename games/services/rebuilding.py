"""Writes a game's summary and seats again from its events."""

from uuid import UUID

from games.engine import chain
from games.engine.evolve import replay
from games.engine.seats import nth_seat
from games.models import Event, Game, Seat
from games.store import history, writer
from games.store.summary import game_summary, seat_summaries
from games.translation import phrase
from tongist.core.db.transactions import write_transaction


def rebuild(game_id: UUID) -> list[str]:
    """Names what it had to mend. Events that do not lead to the signed head raise `DamagedGame`."""
    with write_transaction():
        game = writer.lock_row(game_id)
        if Event.objects.filter(game=game, seq__gt=game.seq).exists():
            raise history.DamagedGame(
                game, phrase("there are events past the signed head ({head})", head=game.seq)
            )
        events = [chain.read_event(link.text) for link in history.checked_links(game)]
        state = replay(events)
        summary = {**game_summary(state), "created_at": events[0][1]}
        mended = [name for name, value in summary.items() if getattr(game, name) != value]
        if mended:
            Game.objects.filter(id=game.id).update(**summary)
        for number, seat in enumerate(seat_summaries(state)):
            if not game.seats.filter(number=number, **seat).exists():
                Seat.objects.update_or_create(game=game, number=number, defaults=seat)
                mended.append(nth_seat(number))
        if game.seats.filter(number__gte=len(state.players)).delete()[0]:
            mended.append("extra seats")
    return mended
