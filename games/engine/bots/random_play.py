"""The random bot: any legal move, so that it reaches every corner of the rules."""

from random import Random

from games.engine.bots.reading import believed_trick, legal_moves, open_claims, ordinary_cards, ready_move
from games.engine.cards import JOKER
from games.engine.tricks import led_suit
from games.engine.views import Json

CLAIM_RATE = 0.3
HONEST_CLAIM_RATE = 0.5
NAMED_JOKER_RATE = 0.7


def random_move(view: Json, rng: Random) -> Json | None:
    moves = legal_moves(view)
    if not moves:
        return ready_move(view, rng)
    # The type comes first, or a hand's seven swaps would use up the tokens before any challenge.
    kind = rng.choice(sorted({move["type"] for move in moves}))
    move = dict(rng.choice([move for move in moves if move["type"] == kind]))
    if kind != "play":
        return move
    card = move["card"]
    if card == JOKER and rng.random() < NAMED_JOKER_RATE:
        move["as"] = rng.choice(ordinary_cards(led_suit(believed_trick(view))))
    elif (claims := open_claims(view, card)) and rng.random() < CLAIM_RATE:
        move["claim"] = card if rng.random() < HONEST_CLAIM_RATE else rng.choice(claims)
    return move
