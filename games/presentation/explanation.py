"""Why a trick was won and where each point of a score came from, with the rule. All of it is public."""

from collections.abc import Sequence

from games.engine import scoring, tricks
from games.engine.cards import JOKER, POINTS, SUIT_NAMES, TONGIST
from games.engine.events import ScoreLine
from games.engine.rules import FAILED_CHALLENGE_LOSS, HAND_SIZE
from games.engine.state import Holding, State, WonTrick
from games.engine.views import Json
from games.presentation.narration import SCORE_PARTS, Names

_TONGIST_RULE = "A lone Tongist Card wins the trick, unless the trick holds the Ward."
_RANK_RULE = (
    "The highest card of the led suit wins, or the lowest if the trick holds Reverse. "
    "Of two equal cards, the one played first wins."
)
_FIRST_CARD_RULE = "If no card counts, the trick's first card wins."


def trick_reason(trick: WonTrick, names: Names) -> Json:
    best = tricks.winning_play(trick.plays)
    name, suit = names[best.seat], tricks.led_suit(trick.plays)
    contest = tricks.contest_of(trick.plays)
    tongists = sum(played.card == TONGIST for played in trick.plays)
    words = []
    if tongists > 1:
        words.append("The two Tongist Cards cancelled each other.")
    elif tongists and not contest.tongist_wins:
        words.append("The Ward took away the Tongist Card's power.")

    ranks_as = best.as_ or best.card
    if tongists == 1 and contest.tongist_wins:
        words.append(f"{name} played the Tongist Card, {TONGIST}, which beats every other card.")
        rule = _TONGIST_RULE
    elif suit and tricks.holding([ranks_as], suit):
        card = f"a Joker as {ranks_as}" if best.card == JOKER else ranks_as
        rank = "with Reverse in the trick, the lowest" if contest.lowest_wins else "the highest"
        words.append(f"{SUIT_NAMES[suit]} were led, and {name} played {card}: {rank} of them.")
        if sum((played.as_ or played.card) == ranks_as for played in trick.plays) > 1:
            words.append(f"It came before the other {ranks_as}.")
        rule = _RANK_RULE
    else:
        words.append(f"No card counted for a suit, and {name} played first.")
        rule = _FIRST_CARD_RULE

    words += [
        f"{names[played.seat]} claimed {played.claim}, but the real card, {played.card}, is what counts."
        for played in trick.plays
        if played.claim not in (None, played.card)
    ]
    doubled = ", and Double Down counts them twice" if trick.doubled else ""
    words.append(
        f"Card points: {_sum_of([played.card for played in trick.plays])} = {trick.points}{doubled}."
    )
    return {"card": best.card, "why": " ".join(words), "rule": rule}


def score_reasons(state: State, lines: Sequence[ScoreLine]) -> list[Json]:
    """For each seat, the parts of its score that are not zero. `state` still holds the scored round."""
    rules = _score_rules(state)
    sheets = []
    for seat, (held, line) in enumerate(zip(state.holdings, lines, strict=True)):
        facts = _score_facts(held)
        parts = [
            {"part": part, "label": label, "points": points, "why": facts[part], "rule": rules[part]}
            for part, label in SCORE_PARTS.items()
            if (points := getattr(line, part))
        ]
        sheets.append({"seat": seat, "total": line.total, "lines": parts})
    return sheets


def _score_rules(state: State) -> dict[str, str]:
    penalty = scoring.UNSPENT_TOKEN_PENALTY
    return {
        "cards": "Each card collected scores its points.",
        "doubled": "The card points of a doubled trick count once more.",
        "challenges": f"Each challenge that catches a lie scores {scoring.CAUGHT_LIE_BONUS}.",
        "most_tricks": f"Everyone with the most tricks scores {scoring.MOST_TRICKS_BONUS}.",
        "tongist": f"Each Tongist Card collected scores {state.rules.tongist_bonus} beyond its card points.",
        "perfect": f"Winning all {HAND_SIZE} tricks scores {scoring.PERFECT_BONUS} more.",
        "tokens": f"Each token still held costs {penalty}, "
        f"and each failed challenge costs {penalty * FAILED_CHALLENGE_LOSS}.",
    }


def _score_facts(held: Holding) -> dict[str, str]:
    failed = f", and lost {_count(held.failed_challenges, 'challenge')}" if held.failed_challenges else ""
    return {
        "cards": f"Collected {_sum_of(held.collected)}.",
        "doubled": f"Won {_count(held.doubled_points, 'card point')} under Double Down.",
        "challenges": f"Caught {_count(held.lies_caught, 'lie')}.",
        "most_tricks": f"Won {_count(held.tricks, 'trick')}, and nobody won more.",
        "tongist": f"Collected {_count(held.collected.count(TONGIST), 'Tongist Card')}.",
        "perfect": "Won every trick.",
        "tokens": f"Still held {_count(held.tokens, 'token')}{failed}.",
    }


def _sum_of(cards: Sequence[str]) -> str:
    return " + ".join(f"{card} ({POINTS[card]})" for card in cards)


def _count(number: int, thing: str) -> str:
    return f"{number} {thing}{'' if number == 1 else 's'}"
