"""Which scores the rules can give. The bounds are loose on purpose, so that no true score is refused."""

from collections.abc import Iterator, Mapping, Sequence

from games.engine import scoring
from games.engine.cards import JOKER, PACK, POINTS
from games.engine.rules import CHALLENGE_COST, DOUBLE_DOWN_COST, HAND_SIZE, Rules
from games.translation import gettext as _
from games.translation import ngettext
from tournaments.formats.reported import Score

MOST_DEALS = 200  # in one game


class Bounds:
    """For one deal, at a table of so many sides."""

    def __init__(self, rules: Rules, sides: int) -> None:
        self.rules, self.pair = rules, 2 if rules.teams else 1
        self.players = sides * self.pair
        deck = [*PACK * rules.decks, *[JOKER] * rules.jokers, *rules.power_cards]
        self._points = sorted(POINTS[card] for card in deck)

    def cards(self, tricks: int) -> tuple[int, int]:
        """The fewest and the most points that so many tricks can hold."""
        count = tricks * self.players
        return sum(self._points[:count]), sum(self._points[::-1][:count])

    def most(self, players: int, tricks: int = HAND_SIZE) -> int:
        """What so many players can score together with so many tricks."""
        rules = self.rules
        lies = players * (rules.tokens // CHALLENGE_COST) * scoring.CAUGHT_LIE_BONUS
        doubles = min(tricks, players * (rules.tokens // DOUBLE_DOWN_COST))
        bonuses = players * scoring.MOST_TRICKS_BONUS + rules.decks * rules.tongist_bonus
        perfect = scoring.PERFECT_BONUS if tricks == HAND_SIZE else 0
        return lies + (self.cards(tricks)[1] + self.cards(doubles)[1] + bonuses + perfect if tricks else 0)

    @property
    def least(self) -> int:
        """For one side."""
        poison = sum(points for points in self._points if points < 0)
        return 2 * poison - self.pair * self.rules.tokens * scoring.UNSPENT_TOKEN_PENALTY


def why_impossible(
    rules: Rules, game: Mapping[int, Score], names: Sequence[str], games: int = 1
) -> str | None:
    """`game` has those who came, by their index in `names`. It may hold the totals of several `games`."""
    return next(_faults(Bounds(rules, len(game)), game, names, games), None) if len(game) > 1 else None


def _faults(bounds: Bounds, game: Mapping[int, Score], names: Sequence[str], games: int) -> Iterator[str]:
    deals, best = MOST_DEALS * games, bounds.most(bounds.pair)
    for at, side in game.items():
        if not 0 <= (side.tricks or 0) <= deals * HAND_SIZE:
            yield _("{name} cannot have won {tricks} tricks.").format(name=names[at], tricks=side.tricks)
    if all(side.tricks is not None for side in game.values()):
        tricks = sum(side.tricks or 0 for side in game.values())
        deals, odd = divmod(tricks, HAND_SIZE)
        if odd:
            yield (
                _(
                    "The tricks add up to {tricks}, but every deal has {hand_size}. Count those of all the "
                    "deals, or leave the tricks out."
                ).format(tricks=tricks, hand_size=HAND_SIZE)
            )
        total = sum(side.score for side in game.values())
        if total > deals * bounds.most(bounds.players):
            yield _("The scores add up to {total}, which is more than {tricks} tricks can give.").format(
                total=total, tricks=tricks
            )
    for at, side in game.items():
        most = deals * best
        if side.tricks is not None:
            a_trick = bounds.most(bounds.pair, 1) + scoring.PERFECT_BONUS
            most = min(most, deals * bounds.most(bounds.pair, 0) + side.tricks * a_trick)
        if not deals * bounds.least <= side.score <= most:
            yield _too_much(names[at], side)
    # Before the last deal, either nobody had reached the target or the top two were level.
    (top, at), (second, __) = sorted(((side.score, at) for at, side in game.items()), reverse=True)[:2]
    target = bounds.rules.target_score
    if games == 1 and top - best > max(target - 1, second - bounds.least):
        yield (
            _(
                "{name} cannot have scored {top}: the game ends at {target}, and one deal gives {best} at "
                "the very most."
            ).format(name=names[at], top=top, target=target, best=best)
        )


def _too_much(name: str, side: Score) -> str:
    if side.tricks is None:
        return _("{name} cannot have scored {score}.").format(name=name, score=side.score)
    return ngettext(
        "{name} cannot have scored {score} with {count} trick.",
        "{name} cannot have scored {score} with {count} tricks.",
        side.tricks,
    ).format(name=name, score=side.score, count=side.tricks)


def doubt(rules: Rules, game: Sequence[Score]) -> str | None:
    """Why the rules would not have ended the game there. A table may still stop, as when time is up."""
    scores = sorted((side.score for side in game if not side.absent), reverse=True)
    if len(scores) < 2:
        return None
    if scores[0] < rules.target_score and rules.max_rounds is None:
        return _("Nobody has reached the target of {target_score}.").format(target_score=rules.target_score)
    if scores[0] == scores[1]:
        return _("The top two scores are level, which calls for another deal.")
    return None
