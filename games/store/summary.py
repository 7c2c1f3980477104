"""What the `Game` and `Seat` rows say of a state. Live writes and rebuilds both come through here."""

from typing import Any
from uuid import UUID

from games.engine.state import State, Status
from games.models import seat_mask


def game_summary(state: State) -> dict[str, Any]:
    return {
        "status": state.status.value,
        "round": state.round,
        "awaited": seat_mask(state.awaited_seats),
        "due_at": state.at if state.status is Status.SCORING else state.deadline,
        "ended_at": state.ended_at,
    }


def seat_summaries(state: State) -> list[dict[str, Any]]:
    return [
        {
            "player_id": UUID(player.account),
            "ready": player.ready,
            "score": player.score,
            "tricks": player.scored_tricks,
            "forfeit": player.forfeit or "",
            "place": player.place,
            "ended_at": state.ended_at,
        }
        for player in state.players
    ]
