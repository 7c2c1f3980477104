"""A view with all that a page needs to put it into words. It is read apart, so a move never pays for it."""

from django.utils import timezone

from games.engine.views import Json
from games.models import Game
from games.presentation import explanation, guidance
from games.presentation.narration import describe, describe_to, score_labels
from games.services import leaving, reading
from games.store import history
from tongist.accounts.models import User

STORY_LENGTH = 40


def scene_for(user: User | None, game: Game, after: int) -> Json:
    state = history.state_of(game)
    view = reading.explained_view_for(user, game, state)
    own = view["you"] and view["you"]["seat"]
    names = reading.names_of(state)
    after = min(max(after, state.seq - STORY_LENGTH), state.seq)
    events = reading.events_for(user, game, after, state.seq - after) if after < state.seq else []
    return {
        "game": view,
        "names": names,
        "bots": [seat["seat"] for seat in view["seats"] if seat["bot"]],
        "left": [seat for seat in range(len(names)) if game.has_left(seat)],
        "may_leave": own is not None and leaving.why_not(game, state, own) is None,
        "choices": guidance.choices_of(state, own),
        "timeouts_left": None if own is None else state.rules.max_timeouts - state.players[own].timeouts,
        "actions": guidance.actions(),
        "score_parts": score_labels(),
        "score_sheets": explanation.score_sheets(state),
        "trick_reason": state.last_trick and explanation.trick_reason(state.last_trick, names),
        "story": [
            {
                **event,
                "text": describe(event["type"], event["data"], names, state.failed_challenges),
                "for_you": describe_to(own, event["type"], event["data"], names),
            }
            for event in events
        ],
        "now": timezone.now(),
    }
