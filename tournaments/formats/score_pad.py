"""Adds up the deals of a game with real cards, by the engine's own scoring."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from games.engine import scoring
from games.engine.cards import POINTS, TONGIST
from games.engine.events import ScoreLine
from games.engine.rules import CHALLENGE_COST, DOUBLE_DOWN_COST, HAND_SIZE, Rules
from games.engine.state import Holding, Player, State
from games.translation import gettext as _
from tournaments.formats.possible_scores import Bounds
from tournaments.formats.reported import Score


class Hand(Struct, frozen=True):
    """What one player has at the end of a deal."""

    tricks: int = 0
    cards: int = 0  # the points in their tricks, the Tongist Card's included
    tongists: int = 0
    tokens: int = 0  # left
    doubled: int = 0  # the points in their doubled tricks
    lies_caught: int = 0
    failed_challenges: int = 0


Deal = Sequence[Hand]  # in seat order, so with teams the partners come after all the players


class Sheet(NamedTuple):
    """One game, as far as it has got. Deals after its end are left out."""

    lines: list[tuple[ScoreLine, ...]]
    scores: list[Score]  # each side's
    is_over: bool


def add_up(rules: Rules, players: int, deals: Sequence[Deal]) -> Sheet:
    state = State("", rules, "", False, (Player(""),) * players, (), datetime.min.replace(tzinfo=UTC))
    is_over = False
    for deal in deals:
        lines = _lines(state, deal)
        totals = tuple(
            replace(one, score=one.score + line.total, scored_tricks=one.scored_tricks + hand.tricks)
            for one, line, hand in zip(state.players, lines, deal, strict=True)
        )
        state = replace(state, players=totals, rounds=(*state.rounds, lines))
        if is_over := scoring.has_winner(state):
            break
    sides = [[state.players[seat] for seat in side] for side in state.sides]
    scores = [Score(sum(one.score for one in side), sum(one.scored_tricks for one in side)) for side in sides]
    return Sheet(list(state.rounds), scores, is_over)


def _lines(state: State, deal: Deal) -> tuple[ScoreLine, ...]:
    """The engine counts cards, and a pad has only their sum, so all but the Tongist Cards are added after."""
    holdings = tuple(
        Holding(
            tokens=hand.tokens,
            tricks=hand.tricks,
            collected=(TONGIST,) * hand.tongists,
            doubled_points=hand.doubled,
            lies_caught=hand.lies_caught,
            failed_challenges=hand.failed_challenges,
        )
        for hand in deal
    )
    return tuple(
        replace(line, cards=hand.cards, total=line.total - line.cards + hand.cards)
        for line, hand in zip(scoring.score_lines(replace(state, holdings=holdings)), deal, strict=True)
    )


def why_impossible(rules: Rules, deal: Deal, names: Sequence[str]) -> str | None:
    return next(_faults(Bounds(rules, len(deal) // (2 if rules.teams else 1)), deal, names), None)


def _faults(bounds: Bounds, deal: Deal, names: Sequence[str]) -> Iterator[str]:
    rules = bounds.rules
    for hand, name in zip(deal, names, strict=True):
        if min(hand.tricks, hand.tongists, hand.tokens, hand.lies_caught, hand.failed_challenges) < 0:
            yield _("{name}: only points can be less than nothing.").format(name=name)
    if (tricks := sum(hand.tricks for hand in deal)) != HAND_SIZE:
        yield _("The tricks add up to {tricks}, and a deal has {hand_size}.").format(
            tricks=tricks, hand_size=HAND_SIZE
        )
    if sum(hand.tongists for hand in deal) > rules.decks:
        yield (
            _("The deck has only one Tongist Card.")
            if rules.decks == 1
            else _("The deck has only two Tongist Cards.")
        )
    for hand, name in zip(deal, names, strict=True):
        if not hand.tricks and (hand.cards or hand.tongists or hand.doubled):
            yield _("{name} won no trick, and so collected no cards.").format(name=name)
        least, most = bounds.cards(hand.tricks)
        if not least <= hand.cards <= most:
            yield _(
                "The tricks of {name} hold from {least} to {most} points, and cannot hold {cards}."
            ).format(name=name, least=least, most=most, cards=hand.cards)
        worst = bounds.least + bounds.pair * rules.tokens * scoring.UNSPENT_TOKEN_PENALTY  # Poison, twice
        if hand.cards < hand.tongists * POINTS[TONGIST] + worst:
            yield _("Count the Tongist Card's {points} among the card points of {name}.").format(
                points=POINTS[TONGIST], name=name
            )
        if not worst <= hand.doubled <= hand.cards - worst:
            yield _("The doubled tricks of {name} cannot hold {doubled} of their {cards} points.").format(
                name=name, doubled=hand.doubled, cards=hand.cards
            )
        spent = CHALLENGE_COST * (hand.lies_caught + hand.failed_challenges)
        spent += DOUBLE_DOWN_COST if hand.doubled else 0
        if spent + hand.tokens > rules.tokens:
            yield (
                _(
                    "{name} began with {tokens} tokens, and so cannot have spent {spent} and have "
                    "{left} left."
                ).format(name=name, tokens=rules.tokens, spent=spent, left=hand.tokens)
            )
    least, most = bounds.cards(HAND_SIZE)
    if not least <= (total := sum(hand.cards for hand in deal)) <= most:
        yield _("The card points add up to {total}, and a deal holds from {least} to {most}.").format(
            total=total, least=least, most=most
        )
