"""Why a trick was won and where each point of a score came from, with the rule. All of it is public."""

from collections.abc import Sequence

from msgspec.structs import asdict

from games.engine import scoring, tricks
from games.engine.cards import JOKER, POINTS, SUIT_NAMES, TONGIST
from games.engine.events import ScoreLine
from games.engine.rules import HAND_SIZE
from games.engine.state import Holding, State, WonTrick
from games.engine.views import Json
from games.presentation.narration import SCORE_PARTS, Names, causes_of, joker_as
from games.translation import Phrase, listed, nphrase, phrase
from games.translation import gettext as _


def trick_reason(trick: WonTrick, names: Names) -> Json:
    best = tricks.winning_play(trick.plays)
    name, suit = names[best.seat], tricks.led_suit(trick.plays)
    contest = tricks.contest_of(trick.plays)
    tongists = sum(played.card == TONGIST for played in trick.plays)
    words = []
    if tongists > 1:
        words.append(_("The two Tongist Cards cancelled each other."))
    elif tongists and not contest.tongist_wins:
        words.append(_("The Ward took away the Tongist Card's power."))

    ranks_as = best.as_ or best.card
    if tongists == 1 and contest.tongist_wins:
        won = _("{name} played the Tongist Card, {card}, which beats every other card.")
        words.append(won.format(name=name, card=TONGIST))
        rule = _("A lone Tongist Card wins the trick, unless the trick holds the Ward.")
    elif suit and tricks.holding([ranks_as], suit):
        if contest.lowest_wins:
            won = _(
                "{suit} were led, and {name} played {card}: with Reverse in the trick, the lowest of them."
            )
        else:
            won = _("{suit} were led, and {name} played {card}: the highest of them.")
        card = joker_as(ranks_as) if best.card == JOKER else ranks_as
        words.append(won.format(suit=SUIT_NAMES[suit], name=name, card=card))
        if sum((played.as_ or played.card) == ranks_as for played in trick.plays) > 1:
            words.append(_("It came before the other {card}.").format(card=ranks_as))
        rule = _(
            "The highest card of the led suit wins, or the lowest if the trick holds Reverse. "
            "Of two equal cards, the one played first wins."
        )
    else:
        words.append(_("No card counted for a suit, and {name} played first.").format(name=name))
        rule = _("If no card counts, the trick's first card wins.")

    words += [
        _("{name} claimed {claim}, but the real card, {card}, is what counts.").format(
            name=names[played.seat], claim=played.claim, card=played.card
        )
        for played in trick.plays
        if played.claim not in (None, played.card)
    ]
    if trick.doubled:
        worth = _("Card points: {cards} = {points}, and Double Down counts them twice.")
    else:
        worth = _("Card points: {cards} = {points}.")
    words.append(worth.format(cards=_sum_of([played.card for played in trick.plays]), points=trick.points))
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
                "label": listed(cause.label for cause in causes if cause.part == part),
                "points": points,
                "why": str(facts[part]),
                "rule": str(rules[part]),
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


def _score_rules(state: State) -> dict[str, Phrase]:
    return {
        "cards": phrase("Each card collected scores its points."),
        "doubled": phrase("The card points of a doubled trick count once more."),
        "challenges": phrase(
            "Each challenge that catches a lie scores {points}.", points=scoring.CAUGHT_LIE_BONUS
        ),
        "most_tricks": phrase(
            "Everyone with the most tricks scores {points}.", points=scoring.MOST_TRICKS_BONUS
        ),
        "tongist": phrase(
            "Each Tongist Card collected scores {points} beyond its card points.",
            points=state.rules.tongist_bonus,
        ),
        "perfect": phrase(
            "Winning all {tricks} tricks scores {points} more.",
            tricks=HAND_SIZE,
            points=scoring.PERFECT_BONUS,
        ),
        "tokens": phrase(
            "Each token still held costs {token}, and each failed challenge costs {challenge}.",
            token=scoring.UNSPENT_TOKEN_PENALTY,
            challenge=scoring.FAILED_CHALLENGE_PENALTY,
        ),
    }


def _score_facts(held: Holding) -> dict[str, Phrase]:
    tokens = nphrase("{count} token", "{count} tokens", held.tokens)
    if held.failed_challenges:
        kept = nphrase(
            "Still held {tokens}, and lost {count} challenge.",
            "Still held {tokens}, and lost {count} challenges.",
            held.failed_challenges,
            tokens=tokens,
        )
    else:
        kept = phrase("Still held {tokens}.", tokens=tokens)
    return {
        "cards": phrase("Collected {cards}.", cards=_sum_of(held.collected)),
        "doubled": nphrase(
            "Won {count} card point under Double Down.",
            "Won {count} card points under Double Down.",
            held.doubled_points,
        ),
        "challenges": nphrase("Caught {count} lie.", "Caught {count} lies.", held.lies_caught),
        "most_tricks": nphrase(
            "Won {count} trick, and nobody won more.", "Won {count} tricks, and nobody won more.", held.tricks
        ),
        "tongist": nphrase(
            "Collected {count} Tongist Card.",
            "Collected {count} Tongist Cards.",
            held.collected.count(TONGIST),
        ),
        "perfect": phrase("Won every trick."),
        "tokens": kept,
    }


def _sum_of(cards: Sequence[str]) -> str:
    return " + ".join(f"{card} ({POINTS[card]})" for card in cards)
