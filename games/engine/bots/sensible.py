"""The sensible bot: weighs each card against keeping it, and leaves no token unspent."""

from random import Random

from games.engine.bots.outlook import Outlook
from games.engine.bots.reading import legal_moves, open_claims, ready_move
from games.engine.cards import RANK
from games.engine.rules import CHALLENGE_COST, DOUBLE_DOWN_COST, HAND_SIZE
from games.engine.tricks import Played
from games.engine.views import Json

LIKELY = 0.5
BLUFF_RATE = 0.15
BAIT_RATE = 0.3
SUSPICION_RATE = 0.3
HIGH_RANK = RANK["QS"]
WEAK_RANK = RANK["7S"]


def sensible_move(view: Json, rng: Random) -> Json | None:
    moves = legal_moves(view)
    if not moves:
        return ready_move(view, rng)
    outlook = Outlook(view)
    plays = [play for move in moves if move["type"] == "play" for play in outlook.options(move["card"])]
    best = max(plays, key=outlook.gain)
    wishes = (_challenge(outlook, moves, rng), _double_down(outlook, best), _swap(outlook, best))
    return next((wish for wish in wishes if wish in moves), None) or _play(view, outlook, best, rng)


def _spare_tokens(outlook: Outlook) -> int:
    """The tokens that no Double Down will need, as nothing else pays so well."""
    return outlook.tokens % DOUBLE_DOWN_COST


def _challenge(outlook: Outlook, moves: list[Json], rng: Random) -> Json | None:
    if _spare_tokens(outlook) < CHALLENGE_COST:
        return None
    for played in outlook.trick:
        move = {"type": "challenge", "target": played.seat}
        if move not in moves:
            continue
        impossible = outlook.unseen[played.card] == 0
        # A failed challenge takes more tokens, so a guess waits until there are none to take.
        worth_a_guess = outlook.tokens == CHALLENGE_COST and RANK[played.card] >= HIGH_RANK
        if impossible or (worth_a_guess and rng.random() < SUSPICION_RATE):
            return move
    return None


def _double_down(outlook: Outlook, play: Played) -> Json | None:
    chance, points = outlook.chance_to_win(play), outlook.likely_points(play)
    if chance > 0 and points <= 0:
        return None
    # Late in the round it is bought regardless: it lapses for free, and tokens that are kept cost points.
    running_out = len(outlook.hand) <= 1 + 2 * (outlook.tokens // DOUBLE_DOWN_COST)
    # At a big table a seat wins too few tricks to be choosy about which one to double.
    return {"type": "double_down"} if chance >= 1 / outlook.players**2 or running_out else None


def _swap(outlook: Outlook, play: Played) -> Json | None:
    if len(outlook.hand) == 1:
        if outlook.chance_to_win(play) >= LIKELY and outlook.likely_points(play) > 0:
            return None
        return {"type": "swap", "card": play.card}
    weak = [
        card
        for card in outlook.hand
        if RANK.get(card, 0) <= WEAK_RANK and card != play.card and outlook.strength(card) < LIKELY
    ]
    # The first trick passes with the spare tokens in hand, in case somebody tells a plain lie.
    if weak and _spare_tokens(outlook) and len(outlook.hand) < HAND_SIZE:
        return {"type": "swap", "card": min(weak, key=outlook.worth_later)}
    return None


def _play(view: Json, outlook: Outlook, play: Played, rng: Random) -> Json:
    move = {"type": "play", "card": play.card}
    if play.as_:
        move["as"] = play.as_
    elif claims := open_claims(view, play.card):
        high_claims = [claim for claim in claims if RANK[claim] >= HIGH_RANK]
        if play.card in high_claims:
            # True claims make the false ones believable, and draw challenges that fail.
            if rng.random() < BAIT_RATE:
                move["claim"] = play.card
        elif rng.random() < BLUFF_RATE:
            # A card from our own hand is one that no opponent can be holding.
            move["claim"] = max(high_claims, key=lambda claim: (claim in outlook.hand, RANK[claim]))
    return move
