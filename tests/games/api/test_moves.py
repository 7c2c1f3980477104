"""Moves, their refusals and their idempotency keys."""

import pytest

from games.models import Event
from tests.games.api.calls import HANDS, accepted, post, refusal, url
from tests.games.playing import move, new_game, play_round, started_game, state_of, types_of

LEAD = (1, {"type": "play", "card": "7H"})
DOUBLE = (1, {"type": "double_down"})
SWAP = {"type": "swap", "card": "3D"}


@pytest.fixture
def game(ada, ben):
    return started_game(ada, ben, hands=HANDS, jokers=1)


def play(card, **more):
    return {"type": "play", "card": card, **more}


@pytest.mark.parametrize(
    ("before", "seat", "body", "status", "code", "words"),
    [
        ([], 0, play("9H"), 409, "not_your_turn", "It is the 2nd seat's turn"),
        ([], 0, {"type": "ready"}, 409, "not_in_play", "already started"),
        ([(0, {"type": "resign"})], 1, play("7H"), 409, "not_in_play", "The game is over."),
        ([DOUBLE], 1, play("7H", seq=4), 409, "stale_seq", "at seq 4, and the game is at 5"),
        ([], 1, play("9H"), 422, "card_not_held", "You do not hold 9H. Your hand is 3D"),
        ([LEAD], 0, play("3C"), 422, "must_follow_suit", "Hearts were led and you hold 9H"),
        ([LEAD], 0, play("2S"), 422, "tongist_not_allowed", "2S is for when you cannot follow"),
        ([LEAD], 0, play("JOKER", **{"as": "KC"}), 422, "bad_joker", "such as AH"),
        ([], 1, play("7H", claim="AS"), 422, "bad_claim", "an ordinary card of Hearts"),
        ([DOUBLE], 1, DOUBLE[1], 422, "already_doubled", "still pending"),
        ([], 1, {"type": "challenge", "target": 9}, 422, "nothing_to_challenge", "has no such seat"),
        (
            [DOUBLE, (1, SWAP), (1, SWAP | {"card": "4D"})],
            1,
            SWAP | {"card": "5D"},
            422,
            "not_enough_tokens",
            "A Swap costs 1 token and you have 0.",
        ),
        ([], 1, {}, 400, "invalid", "type: Give one of ready, play"),
        ([], 1, {"type": ["play"]}, 400, "invalid", "type: Give one of"),
        ([], 1, {"type": "play"}, 400, "invalid", "card: A play move needs this field."),
        ([], 1, play("1H"), 400, "invalid", "card: That is not a card."),
        ([], 1, play(7), 400, "invalid", "card: That is not a card."),
        ([], 1, play("7H", seat=0), 400, "invalid", "seat: A play move has no such field."),
        ([], 1, play("7H", seq="4"), 400, "invalid", "seq: Give a whole number"),
        ([], 1, {"type": "challenge", "target": True}, 400, "invalid", "target: Give a whole number"),
        ([], 1, {"type": "ready", "entropy": "a,b"}, 400, "invalid", "entropy: Give up to 64"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(api, ada, ben, game, before, seat, body, status, code, words):
    players = [ada, ben]
    for mover, earlier in before:
        move(game, players[mover], **earlier)
    client = api(players[seat])
    view, stored = client.get(url(game)).json(), Event.objects.count()
    answer = refusal(post(client, game, **body))
    assert answer[:2] == (status, code)
    assert words in answer[2]
    assert (client.get(url(game)).json(), Event.objects.count()) == (view, stored)


def test_a_move_at_someone_elses_table(api, cy, organiser, game):
    for outsider in (cy, organiser):
        answer = refusal(post(api(outsider), game, type="resign"))
        assert answer == (403, "not_seated", "You have no seat at this table.")


def test_a_forfeited_seat_cannot_move(api, ada, ben, cy):
    game = started_game(ada, ben, cy)
    accepted(post(api(cy), game, type="resign"))
    assert refusal(post(api(cy), game, **SWAP)) == (409, "seat_forfeited", "You resigned from this game.")


def test_no_card_is_played_before_the_deal_or_while_scoring(api, ada, ben):
    game = new_game(ada, ben)
    assert "every seat must first send" in refusal(post(api(ada), game, **SWAP))[2]
    play_round(game)
    assert refusal(post(api(ada), game, **SWAP))[:2] == (409, "not_in_play")


def test_resigning_before_the_deal_aborts_a_friendly_game(api, ada, ben):
    assert accepted(post(api(ada), new_game(ada, ben), type="resign"))["game"]["status"] == "aborted"


@pytest.mark.parametrize("typed", ["10h", "TH", "10♥", " 10 ♥\ufe0f"])
def test_cards_are_read_as_typed_and_written_as_in_the_rules(api, ben, game, typed):
    view = accepted(post(api(ben), game, type="Play", card=typed, claim="a♥", seq=4))["game"]
    assert view["trick"] == [{"seat": 1, "card": "10H", "claim": "AH", "as": None}]


def test_a_swap_sent_twice_costs_one_token(api, ben, game):
    first = accepted(post(api(ben), game, "k", **SWAP, seq=4))
    assert accepted(post(api(ben), game, "k", **SWAP, seq=4)) == first
    assert first["game"]["seats"][1]["tokens"] == 4
    assert types_of(game, after=4) == ["card_swapped"]


def test_a_retry_gets_the_first_receipt_and_a_fresh_view_even_after_the_end(api, ada, ben, game):
    move(game, ben, **LEAD[1])
    first = accepted(post(api(ada), game, "k", **play("9H")))
    assert types_of(game, after=first["receipt"]["seq"] - 1) == ["trick_won"]
    move(game, ben, type="resign")
    again = accepted(post(api(ada), game, "k", card="9♥", type="play"))
    assert again["receipt"] == first["receipt"]
    assert again["game"]["status"] == "finished"


@pytest.mark.parametrize("other", [SWAP | {"card": "4D"}, play("3D"), SWAP | {"seq": 5}])
def test_a_key_cannot_be_used_for_another_move(api, ben, game, other):
    accepted(post(api(ben), game, "k", **SWAP))
    status, code, detail = refusal(post(api(ben), game, "k", **other))
    assert (status, code, state_of(game).seq) == (409, "key_reused", 5)
    assert "Send a new key" in detail


def test_a_refused_move_does_not_use_its_key(api, ben, game):
    assert refusal(post(api(ben), game, "k", **play("AS")))[1] == "card_not_held"
    assert accepted(post(api(ben), game, "k", **SWAP))["receipt"]["seq"] == 5


def test_a_key_belongs_to_one_account_in_one_game(api, ada, ben):
    for game in (new_game(ada, ben), new_game(ada, ben)):
        receipts = [accepted(post(api(user), game, "k", type="ready"))["receipt"] for user in (ada, ben)]
        assert [(each["game"], each["seq"]) for each in receipts] == [(str(game.id), 2), (str(game.id), 4)]


@pytest.mark.parametrize("key", ["", "k" * 256])
def test_an_unusable_key_is_refused(api, ben, game, key):
    assert refusal(post(api(ben), game, key, **SWAP))[2].startswith("Idempotency-Key: Give 1 to 255")
