"""Why a trick was won and where each point of a score came from, with the rule. All of it is public."""

from collections.abc import Sequence

from msgspec.structs import asdict

from games.engine import scoring, tricks
from games.engine.cards import JOKER, POINTS, SUIT_NAMES, TONGIST
from games.engine.events import ScoreLine
from games.engine.rules import HAND_SIZE
from games.engine.state import Holding, State, WonTrick
from games.engine.views import Json
from games.presentation.narration import SCORE_PARTS, Names, causes_of, counted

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
        facts, causes = _score_facts(held), causes_of(asdict(line), held.failed_challenges)
        parts = [
            {
                "part": part,
                "label": " and ".join(cause.label for cause in causes if cause.part == part),
                "points": points,
                "why": facts[part],
                "rule": rules[part],
            }
            for part in SCORE_PARTS
            if (points := getattr(line, part))
        ]
        sheets.append({"seat": seat, "total": line.total, "lines": parts})
    return sheets


def score_sheets(state: State) -> list[list[list[Json]]]:
    """For each scored round and each seat, the causes of its points."""
    return [
        [
            [{"label": cause.label, "points": cause.points} for cause in causes_of(asdict(line), failed)]
            for line, failed in zip(lines, failures, strict=True)
        ]
        for lines, failures in zip(state.rounds, state.failed_challenges, strict=True)
    ]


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
        f"and each failed challenge costs {scoring.FAILED_CHALLENGE_PENALTY}.",
    }


def _score_facts(held: Holding) -> dict[str, str]:
    failed = f", and lost {counted(held.failed_challenges, 'challenge')}" if held.failed_challenges else ""
    return {
        "cards": f"Collected {_sum_of(held.collected)}.",
        "doubled": f"Won {counted(held.doubled_points, 'card point')} under Double Down.",
        "challenges": f"Caught {counted(held.lies_caught, 'lie')}.",
        "most_tricks": f"Won {counted(held.tricks, 'trick')}, and nobody won more.",
        "tongist": f"Collected {counted(held.collected.count(TONGIST), 'Tongist Card')}.",
        "perfect": "Won every trick.",
        "tokens": f"Still held {counted(held.tokens, 'token')}{failed}.",
    }


def _sum_of(cards: Sequence[str]) -> str:
    return " + ".join(f"{card} ({POINTS[card]})" for card in cards)
