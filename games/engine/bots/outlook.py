"""What a play is likely to be worth, judged from one seat's view."""

from collections import Counter

import msgspec

from games.engine.bots.reading import believed_trick, ordinary_cards
from games.engine.cards import JOKER, ORDINARY_SUIT, POINTS, RANK, TONGIST, Card
from games.engine.rules import HAND_SIZE, Rules
from games.engine.shuffle import unshuffled_deck
from games.engine.tricks import Played, contest_of, led_suit, trick_points, winning_play
from games.engine.views import Json

AVERAGE_CARD_POINTS = 7.5
# A trick is worth more than its cards: it brings the lead, and a share of the bonus for most tricks.
TRICK_PREMIUM = 4
# A kept card counts only if it is led or its suit is, and a seat leads less often at a bigger table.
CHANCES_TO_COUNT = 1.4
SPECIAL_STRENGTH = {TONGIST: 0.85, JOKER: 0.75}


class Outlook:
    def __init__(self, view: Json) -> None:
        self.rules = msgspec.convert(view["rules"], Rules)  # It passes over a later server's options.
        self.seat: int = view["you"]["seat"]
        self.hand: list[Card] = view["you"]["hand"]
        self.trick = believed_trick(view)
        self.tokens: int = view["seats"][self.seat]["tokens"]
        self.doubling: bool = view["seats"][self.seat]["doubling"]
        self.players = len(view["seats"])
        self.sides = self.players // 2 if self.rules.teams else self.players
        self.still_to_play = [
            (self.seat + step) % self.players for step in range(1, self.players - len(self.trick))
        ]
        # During a round's first trick, the last one shown belongs to the deal before.
        same_deal = view["last_trick"] and len(self.hand) < HAND_SIZE
        last_trick = view["last_trick"]["cards"] if same_deal else []
        self.unseen = Counter(unshuffled_deck(self.rules))
        self.unseen.subtract([*self.hand, *(p["card"] for p in view["trick"] + last_trick if p["card"])])

    def is_ours(self, seat: int) -> bool:
        return seat % self.sides == self.seat % self.sides

    def options(self, card: Card) -> list[Played]:
        """The ways of playing `card` that are worth weighing: a Joker goes as high or as low as it can."""
        if card != JOKER:
            return [Played(self.seat, card)]
        names = ordinary_cards(led_suit(self.trick) or "S")
        return [Played(self.seat, card, as_=name) for name in (names[-1], names[0])]

    def gain(self, play: Played) -> float:
        """How much better it is to make `play` now than to keep its card."""
        trick = (*self.trick, play)
        winner = winning_play(trick)
        holds = self._chance_to_hold(trick, winner)
        ours = holds if self.is_ours(winner.seat) else 0
        if any(self.is_ours(seat) for seat in self.still_to_play):
            ours += (1 - holds) / len(self.still_to_play)
        points = self.likely_points(play)
        bonus = self.rules.tongist_bonus * sum(played.card == TONGIST for played in trick)
        doubled = holds * points if self.doubling and winner is play else 0
        return self._worth(ours, points + bonus) + doubled - self.worth_later(play.card)

    def chance_to_win(self, play: Played) -> float:
        trick = (*self.trick, play)
        return self._chance_to_hold(trick, play) if winning_play(trick) is play else 0

    def likely_points(self, play: Played) -> float:
        return trick_points((*self.trick, play)) + AVERAGE_CARD_POINTS * len(self.still_to_play)

    def strength(self, card: Card) -> float:
        """The chance that `card` wins some later trick."""
        if card not in ORDINARY_SUIT:
            return SPECIAL_STRENGTH.get(card, 0)
        better = (RANK["AS"] - RANK[card]) * self.rules.decks
        return CHANCES_TO_COUNT / self.players * self._chance_not_held(better, self.players - 1)

    def worth_later(self, card: Card) -> float:
        bonus = self.rules.tongist_bonus if card == TONGIST else 0
        points = POINTS[card] + AVERAGE_CARD_POINTS * (self.players - 1)
        return self._worth(self.strength(card), points + bonus)

    def _worth(self, chance: float, points: float) -> float:
        """What a trick adds to our lead over the average opponent, if it is ours with that chance."""
        return (points + TRICK_PREMIUM) * (chance - (1 - chance) / (self.sides - 1))

    def _chance_to_hold(self, trick: tuple[Played, ...], winner: Played) -> float:
        opponents = sum(not self.is_ours(seat) for seat in self.still_to_play)
        contest, suit = contest_of(trick), led_suit(trick)
        if not opponents or (winner.card == TONGIST and contest.tongist_wins):
            return 1
        ranks_as = winner.as_ or winner.card
        if ranks_as not in ORDINARY_SUIT:
            return 0
        names = ordinary_cards(suit)
        position = names.index(ranks_as)
        better = names[:position] if contest.lowest_wins else names[position + 1 :]
        threats = [*better, *([JOKER] if better else []), *([TONGIST] if contest.tongist_wins else [])]
        return self._chance_not_held(sum(self.unseen[card] for card in threats), opponents)

    def _chance_not_held(self, cards: int, opponents: int) -> float:
        return (1 - cards / self.unseen.total()) ** (opponents * len(self.hand))
