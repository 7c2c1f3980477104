"""Whether a move is allowed, and if not, why, in words that its player can act on."""

from collections.abc import Callable
from enum import StrEnum

from games.engine import commands
from games.engine.cards import ALL_CARDS, JOKER, ORDINARY_SUIT, SUIT_NAMES, TONGIST, Card, in_deck_order
from games.engine.rules import CHALLENGE_COST, DOUBLE_DOWN_COST, MAX_PLAYERS, SWAP_COST
from games.engine.seats import seat_phrase
from games.engine.state import PLAYING, State, Status
from games.engine.tricks import Played, holding, led_suit, playable
from games.translation import Phrase, nphrase, phrase


class Code(StrEnum):
    NOT_IN_PLAY = "not_in_play"
    NOT_YOUR_TURN = "not_your_turn"
    SEAT_FORFEITED = "seat_forfeited"
    CARD_NOT_HELD = "card_not_held"
    MUST_FOLLOW_SUIT = "must_follow_suit"
    TONGIST_NOT_ALLOWED = "tongist_not_allowed"
    BAD_JOKER = "bad_joker"
    BAD_CLAIM = "bad_claim"
    NOT_ENOUGH_TOKENS = "not_enough_tokens"
    ALREADY_DOUBLED = "already_doubled"
    NOTHING_TO_CHALLENGE = "nothing_to_challenge"
    BAD_RULING = "bad_ruling"


class Refusal(Exception):
    """A command that the rules do not allow. Its detail names no card but the mover's own."""

    def __init__(self, code: Code, words: Phrase) -> None:
        super().__init__(code, words)
        self.code = code
        self.words = words

    @property
    def detail(self) -> str:
        """Worded only when it is read: bots and pages try many moves whose refusals nobody sees."""
        return str(self.words)

    def __str__(self) -> str:
        return self.detail


_NOT_IN_PLAY = {
    Status.WAITING: phrase(
        "The game has not started: every seat must first send {ready}.", ready='{"type": "ready"}'
    ),
    Status.PLAYING: phrase("The game has already started."),
    Status.SCORING: phrase("The round is being scored. Fetch the game again in a moment."),
    Status.PAUSED: phrase("The game is paused."),
    Status.FINISHED: phrase("The game is over."),
    Status.ABORTED: phrase("The game was aborted."),
}
_FORFEITED = {
    "resigned": phrase("You resigned from this game."),
    "timeouts": phrase("Your seat was forfeited after too many timeouts in a row."),
    "absent": phrase("Your seat was forfeited: it was not ready by the start deadline."),
    "removed": phrase("Your seat was forfeited when you left the tournament, or by a referee."),
}


def _by_seat(kind: Callable[[int, Card], commands.Move]) -> list[Callable[[Card], commands.Move]]:
    """Moves are immutable and few, so each is made once and looked up by its card."""
    return [{card: kind(seat, card) for card in ALL_CARDS}.__getitem__ for seat in range(MAX_PLAYERS)]


_PLAYS, _SWAPS = _by_seat(commands.Play), _by_seat(commands.Swap)


def require_status(state: State, *allowed: Status) -> None:
    if state.status not in allowed:
        raise Refusal(Code.NOT_IN_PLAY, _NOT_IN_PLAY[state.status])


def check_move(state: State, move: commands.Move) -> None:
    """Raises the refusal that `move` earns, if any."""
    player = state.players[move.seat]
    in_turn = state.turn == move.seat and state.status is PLAYING and not player.forfeit
    if in_turn and type(move) is not commands.Ready:
        return _check_turn_move(state, move)
    if state.is_over:
        raise Refusal(Code.NOT_IN_PLAY, _NOT_IN_PLAY[state.status])
    if player.forfeit:
        raise Refusal(Code.SEAT_FORFEITED, _FORFEITED[player.forfeit])
    if isinstance(move, commands.Resign):
        return None
    if isinstance(move, commands.Ready):
        require_status(state, Status.WAITING)
        if player.ready:
            raise Refusal(
                Code.NOT_YOUR_TURN, phrase("You are ready already. The game starts once every seat is.")
            )
        return None
    require_status(state, Status.PLAYING)
    assert state.turn is not None, "A game in play has a turn."
    raise Refusal(
        Code.NOT_YOUR_TURN,
        phrase(
            "It is the {seat}'s turn, and you are in the {own_seat}.",
            seat=seat_phrase(state.turn),
            own_seat=seat_phrase(move.seat),
        ),
    )


def legal_moves(state: State, seat: int) -> list[commands.Move]:
    """Each play, swap, challenge and Double Down open to `seat` now, once, with no `claim` or `as`."""
    if state.turn != seat or state.status is not PLAYING:
        return []
    held = state.holdings[seat]
    cards = tuple(dict.fromkeys(held.hand)) if state.rules.decks > 1 or state.rules.jokers else held.hand
    moves = [*map(_PLAYS[seat], playable(cards, state.trick))]
    if held.tokens >= SWAP_COST:
        moves += map(_SWAPS[seat], cards)
    if held.tokens >= CHALLENGE_COST:
        for played in state.trick:
            if played.face_down and not state.same_side(seat, played.seat):
                moves.append(commands.Challenge(seat, played.seat))
    if held.tokens >= DOUBLE_DOWN_COST and not held.doubling:
        moves.append(commands.DoubleDown(seat))
    return moves


def _check_turn_move(state: State, move: commands.Move) -> None:
    held = state.holdings[move.seat]
    if type(move) is commands.Play:
        if move.card not in playable(held.hand, state.trick):
            _check_held(held.hand, move.card)
            raise _unplayable(held.hand, state.trick, move.card)
        if move.as_ is not None:
            _check_joker(state.trick, move.card, move.as_)
        if move.claim is not None:
            _check_claim(state, move.card, move.claim)
    elif type(move) is commands.Swap:
        _check_held(held.hand, move.card)
        _check_tokens(held.tokens, SWAP_COST, commands.Swap)
    elif type(move) is commands.Challenge:
        _check_target(state, move)
        _check_tokens(held.tokens, CHALLENGE_COST, commands.Challenge)
    elif type(move) is commands.DoubleDown:
        if held.doubling:
            raise Refusal(
                Code.ALREADY_DOUBLED, phrase("Your Double Down is still pending: win a trick to use it.")
            )
        _check_tokens(held.tokens, DOUBLE_DOWN_COST, commands.DoubleDown)


def _check_held(hand: tuple[Card, ...], card: Card) -> None:
    if card not in hand:
        raise Refusal(
            Code.CARD_NOT_HELD,
            phrase("You do not hold {card}. Your hand is {hand}.", card=card, hand=", ".join(hand)),
        )


def _unplayable(hand: tuple[Card, ...], trick: tuple[Played, ...], card: Card) -> Refusal:
    suit = led_suit(trick)
    if suit is None:
        return Refusal(
            Code.TONGIST_NOT_ALLOWED,
            phrase("No suit has been led, and 2S cannot lead while you hold another card."),
        )
    facts = {"suit": SUIT_NAMES[suit], "cards": ", ".join(in_deck_order(set(holding(hand, suit))))}
    if card == TONGIST:
        words = phrase(
            "{suit} were led and you hold {cards}. 2S is for when you cannot follow suit.", **facts
        )
        return Refusal(Code.TONGIST_NOT_ALLOWED, words)
    return Refusal(Code.MUST_FOLLOW_SUIT, phrase("{suit} were led and you hold {cards}.", **facts))


def _check_joker(trick: tuple[Played, ...], card: Card, named: Card) -> None:
    if card != JOKER:
        raise Refusal(
            Code.BAD_JOKER,
            phrase('Only a Joker is played as another card. Leave out "as" to play {card}.', card=card),
        )
    if named not in ORDINARY_SUIT:
        raise Refusal(
            Code.BAD_JOKER, phrase("A Joker cannot be {card}. Name any of the 52 cards but 2S.", card=named)
        )
    suit = led_suit(trick)
    if suit is not None and ORDINARY_SUIT[named] != suit:
        raise Refusal(
            Code.BAD_JOKER,
            phrase(
                "{suit} were led, so name one of them, such as {card}.",
                suit=SUIT_NAMES[suit],
                card=f"A{suit}",
            ),
        )


def _check_claim(state: State, card: Card, claim: Card) -> None:
    suit = ORDINARY_SUIT.get(card)
    if suit is None:
        raise Refusal(
            Code.BAD_CLAIM, phrase("{card} cannot be played face down. Play it with no claim.", card=card)
        )
    if len(state.trick) == len(state.players) - 1:
        raise Refusal(Code.BAD_CLAIM, phrase("A trick's last card is played face up. Play it with no claim."))
    if ORDINARY_SUIT.get(claim) != suit:
        raise Refusal(
            Code.BAD_CLAIM,
            phrase(
                "A claim for {card} must be an ordinary card of {suit}, and {claim} is not one.",
                card=card,
                suit=SUIT_NAMES[suit],
                claim=claim,
            ),
        )


def _check_target(state: State, move: commands.Challenge) -> None:
    if not 0 <= move.target < len(state.players):
        raise Refusal(Code.NOTHING_TO_CHALLENGE, phrase("This table has no such seat."))
    if not any(played.seat == move.target and played.face_down for played in state.trick):
        raise Refusal(
            Code.NOTHING_TO_CHALLENGE,
            phrase("The {seat} has no face-down card in this trick.", seat=seat_phrase(move.target)),
        )
    if state.same_side(move.seat, move.target):
        raise Refusal(
            Code.NOTHING_TO_CHALLENGE,
            phrase("The {seat} is your partner, and cannot be challenged.", seat=seat_phrase(move.target)),
        )


def _check_tokens(tokens: int, cost: int, action: type[commands.Move]) -> None:
    if tokens >= cost:
        return
    if action is commands.Swap:
        words = nphrase(
            "A Swap costs {count} token and you have {held}.",
            "A Swap costs {count} tokens and you have {held}.",
            cost,
            held=tokens,
        )
    elif action is commands.Challenge:
        words = nphrase(
            "A challenge costs {count} token and you have {held}.",
            "A challenge costs {count} tokens and you have {held}.",
            cost,
            held=tokens,
        )
    else:
        words = nphrase(
            "A Double Down costs {count} token and you have {held}.",
            "A Double Down costs {count} tokens and you have {held}.",
            cost,
            held=tokens,
        )
    raise Refusal(Code.NOT_ENOUGH_TOKENS, words)
