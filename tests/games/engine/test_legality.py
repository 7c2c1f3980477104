import pytest

from games.engine import commands
from games.engine.legality import Code
from tests.games.engine.table import Table, given

HANDS = "7H 3C 2S JOKER WARD | 9H 4H 2S 5C JOKER | KH 6C 8D 9D 10D"
FACE_UP = "Play it with no claim."

# fmt: off
REFUSALS = [
    ("", "1 9H", "not_your_turn", "It is the 1st seat's turn, and you are in the 2nd seat."),
    ("", "1 swap 9H", "not_your_turn", "It is the 1st seat's turn, and you are in the 2nd seat."),
    ("", "1 double_down", "not_your_turn", "It is the 1st seat's turn, and you are in the 2nd seat."),
    ("0 7H claim AH", "2 challenge 0", "not_your_turn",
     "It is the 2nd seat's turn, and you are in the 3rd seat."),
    ("", "0 ready", "not_in_play", "The game has already started."),
    ("1 resign, 2 resign", "0 7H", "not_in_play", "The game is over."),
    ("1 resign, 2 resign", "0 resign", "not_in_play", "The game is over."),
    ("1 resign", "1 9H", "seat_forfeited", "You resigned from this game."),
    ("1 resign", "1 resign", "seat_forfeited", "You resigned from this game."),
    ("", "0 AH", "card_not_held", "You do not hold AH. Your hand is 3C, 7H, 2S, JOKER, WARD."),
    ("", "0 swap AH", "card_not_held", "You do not hold AH. Your hand is 3C, 7H, 2S, JOKER, WARD."),
    ("0 7H", "1 5C", "must_follow_suit", "Hearts were led and you hold 4H, 9H."),
    ("0 7H claim AH", "1 5C", "must_follow_suit", "Hearts were led and you hold 4H, 9H."),
    ("0 JOKER as 3C", "1 9H", "must_follow_suit", "Clubs were led and you hold 5C."),
    ("0 WARD, 1 5C", "2 KH", "must_follow_suit", "Clubs were led and you hold 6C."),
    ("", "0 2S", "tongist_not_allowed",
     "No suit has been led, and 2S cannot lead while you hold another card."),
    ("0 WARD", "1 2S", "tongist_not_allowed",
     "No suit has been led, and 2S cannot lead while you hold another card."),
    ("0 7H", "1 2S", "tongist_not_allowed",
     "Hearts were led and you hold 4H, 9H. 2S is for when you cannot follow suit."),
    ("", "0 7H as AH", "bad_joker", 'Only a Joker is played as another card. Leave out "as" to play 7H.'),
    ("", "0 JOKER as 2S", "bad_joker", "A Joker cannot be 2S. Name any of the 52 cards but 2S."),
    ("", "0 JOKER as WARD", "bad_joker", "A Joker cannot be WARD. Name any of the 52 cards but 2S."),
    ("0 7H", "1 JOKER as AC", "bad_joker", "Hearts were led, so name one of them, such as AH."),
    ("", "0 JOKER claim AH", "bad_claim", f"JOKER cannot be played face down. {FACE_UP}"),
    ("", "0 WARD claim AH", "bad_claim", f"WARD cannot be played face down. {FACE_UP}"),
    ("0 JOKER", "1 2S claim AS", "bad_claim", f"2S cannot be played face down. {FACE_UP}"),
    ("0 7H, 1 9H", "2 KH claim KH", "bad_claim", f"A trick's last card is played face up. {FACE_UP}"),
    ("", "0 7H claim AC", "bad_claim",
     "A claim for 7H must be an ordinary card of Hearts, and AC is not one."),
    ("0 swap 3C", "0 4S claim 2S", "bad_claim",
     "A claim for 4S must be an ordinary card of Spades, and 2S is not one."),
    ("0 double_down, 0 swap 3C, 0 swap 7H", "0 swap 2S", "not_enough_tokens",
     "A Swap costs 1 token and you have 0."),
    ("0 swap 3C, 0 swap 7H, 0 swap 2S", "0 double_down", "not_enough_tokens",
     "A Double Down costs 3 tokens and you have 2."),
    ("0 7H claim AH, 1 double_down, 1 swap 5C", "1 challenge 0", "not_enough_tokens",
     "A challenge costs 2 tokens and you have 1."),
    ("0 double_down", "0 double_down", "already_doubled",
     "Your Double Down is still pending: win a trick to use it."),
    ("0 7H", "1 challenge 0", "nothing_to_challenge", "The 1st seat has no face-down card in this trick."),
    ("0 7H claim AH", "1 challenge 9", "nothing_to_challenge", "This table has no such seat."),
    ("0 7H claim AH, 1 challenge 0, 1 9H", "2 challenge 0", "nothing_to_challenge",
     "The 1st seat has no face-down card in this trick."),
    ("0 7H claim AH, 1 9H, 2 KH", "2 challenge 0", "nothing_to_challenge",
     "The 1st seat has no face-down card in this trick."),
]
# fmt: on


@pytest.mark.parametrize(("before", "move", "code", "detail"), REFUSALS)
def test_a_refusal_says_why(before, move, code, detail):
    table = given(HANDS, pile="4S 5D 6D")
    if before:
        table.when(before)
    assert table.refusal(move) == (code, detail)


def test_every_code_has_a_case():
    assert {code for _, _, code, _ in REFUSALS} == set(Code) - {Code.BAD_RULING}  # which no move earns


def test_a_partner_cannot_be_challenged():
    table = given("7H | 8H | 9H | 10H", teams=True)
    table.when("0 7H claim AH, 1 8H claim KH")
    assert table.refusal("2 challenge 0") == (
        "nothing_to_challenge",
        "The 1st seat is your partner, and cannot be challenged.",
    )
    assert table.when("2 challenge 1")[0].caught


def test_moves_before_the_start():
    table = Table(2)
    table.when("0 ready")
    assert table.refusal("0 7H") == (
        "not_in_play",
        'The game has not started: every seat must first send {"type": "ready"}.',
    )
    assert table.refusal("0 ready") == (
        "not_your_turn",
        "You are ready already. The game starts once every seat is.",
    )


def test_a_round_is_scored_once_and_takes_no_move_meanwhile():
    table = given("7H | 9H")
    table.when("0 7H, 1 9H")
    assert table.refusal("1 double_down") == (
        "not_in_play",
        "The round is being scored. Fetch the game again in a moment.",
    )
    table.score()
    assert table.refusal(commands.ScoreRound())[0] == "not_in_play"
