"""A round's score, the test for the end of the game, and the places."""

from games.engine.cards import POINTS, TONGIST
from games.engine.events import ScoreLine
from games.engine.rules import FAILED_CHALLENGE_LOSS, HAND_SIZE
from games.engine.state import Holding, State

CAUGHT_LIE_BONUS = 5
MOST_TRICKS_BONUS = 10
PERFECT_BONUS = 50
UNSPENT_TOKEN_PENALTY = 2
FAILED_CHALLENGE_PENALTY = FAILED_CHALLENGE_LOSS * UNSPENT_TOKEN_PENALTY


def score_lines(state: State) -> tuple[ScoreLine, ...]:
    most_tricks = max(held.tricks for held in state.holdings)
    return tuple(_score_line(held, most_tricks, state.rules.tongist_bonus) for held in state.holdings)


def _score_line(held: Holding, most_tricks: int, tongist_bonus: int) -> ScoreLine:
    # Lost tokens were not spent: were they free, failing a challenge would be a reward.
    unspent = held.tokens + FAILED_CHALLENGE_LOSS * held.failed_challenges
    parts = {
        "cards": sum(map(POINTS.__getitem__, held.collected)),
        "doubled": held.doubled_points,
        "challenges": CAUGHT_LIE_BONUS * held.lies_caught,
        "most_tricks": MOST_TRICKS_BONUS if held.tricks == most_tricks else 0,
        "tongist": tongist_bonus * held.collected.count(TONGIST),
        "perfect": PERFECT_BONUS if held.tricks == HAND_SIZE else 0,
        "tokens": -UNSPENT_TOKEN_PENALTY * unspent,
    }
    return ScoreLine(**parts, total=sum(parts.values()))


def has_winner(state: State) -> bool:
    """Whether the round just scored ends the game."""
    scores = [sum(state.players[seat].score for seat in side) for side in state.sides_left]
    rules, highest = state.rules, max(scores)
    out_of_rounds = rules.max_rounds is not None and len(state.rounds) >= rules.max_rounds
    return (highest >= rules.target_score or out_of_rounds) and scores.count(highest) == 1


def places(state: State) -> tuple[int, ...]:
    """Each seat's place, which is its side's."""
    merits = {side: _merit(state, side) for side in state.sides}
    place_of = {
        seat: 1 + sum(other > merit for other in merits.values())
        for side, merit in merits.items()
        for seat in side
    }
    return tuple(place_of[seat] for seat in range(len(state.players)))


def _merit(state: State, side: tuple[int, ...]) -> tuple[int, ...]:
    players = [state.players[seat] for seat in side]
    if ruled := [player.ruled_place for player in players if player.ruled_place]:
        return (2, -ruled[0])
    if all(player.forfeit for player in players):
        return (0, max(player.forfeit_seq for player in players))
    return (1, sum(player.score for player in players), sum(player.scored_tricks for player in players))
