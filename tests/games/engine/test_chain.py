"""The canonical text, the chain and the shuffle, against what the standard library computes."""

import hashlib
import hmac
import json
from datetime import timedelta

from games.engine import chain
from games.engine.events import EVENT_TYPES, CardPlayed, SeatReady
from games.engine.rules import read_rules
from games.engine.shuffle import shuffled_deck
from tests.games.engine.random_games import SAMPLE_OPTIONS, SEEDS_FOR_EVERY_EVENT, play_at_random
from tests.games.engine.table import SECRET, START, Table


def test_the_canonical_text_of_a_play():
    event = CardPlayed(1, "JOKER", None, "KH", "player")
    assert chain.canonical_text(9, event, START + timedelta(microseconds=250)) == (
        '{"at":"2030-01-01T00:00:00.000250Z",'
        '"data":{"as":"KH","by":"player","card":"JOKER","claim":null,"seat":1},"seq":9,"type":"card_played"}'
    )


def test_every_type_of_event_is_sorted_compact_json_that_reads_back():
    history = [
        entry
        for seed in range(SEEDS_FOR_EVERY_EVENT)
        for entry in play_at_random(4, SAMPLE_OPTIONS, seed).history
    ]
    assert {event.type for event, _ in history} == set(EVENT_TYPES)
    for event, at in history:
        text = chain.canonical_text(1, event, at)
        parsed = json.loads(text, parse_float=lambda _: "an event holds no float")
        assert text == json.dumps(parsed, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        assert chain.read_event(text) == (event, at)


def test_each_hash_is_keyed_and_covers_the_one_before():
    ours = theirs = ""
    for seq in (1, 2, 3):
        text = chain.canonical_text(seq, SeatReady(seq, "x7Kq"), START)
        ours = chain.next_hash(SECRET, ours, text)
        theirs = hmac.new(SECRET, theirs.encode() + text.encode(), hashlib.sha256).hexdigest()
        assert ours == theirs


def test_the_signed_messages():
    assert chain.receipt_message("g", 7, "ab") == "tongist-receipt/1:g:7:ab"
    assert chain.record_message("g", 7, "ab") == "tongist-record/1:g:7:ab"


def test_the_commitment_is_the_hash_of_the_secret():
    assert Table(2).view(None)["commitment"] == hashlib.sha256(SECRET).hexdigest()


def test_the_shuffle_can_be_repeated_from_its_description():
    pack = [rank + suit for suit in "CDHS" for rank in [*"23456789", "10", *"JQKA"]]
    deck = [*pack, *pack, "JOKER", "POISON", "WARD"]
    key = hmac.new(SECRET, b"deal:a1,,B2", hashlib.sha256).digest()
    order = sorted(range(len(deck)), key=lambda i: hmac.new(key, f"12:{i}".encode(), hashlib.sha256).digest())
    rules = read_rules({"decks": 2, "jokers": 1, "power_cards": ["WARD", "POISON"]}, 3)
    assert list(shuffled_deck(rules, SECRET, ["a1", "", "B2"], 12)) == [deck[i] for i in order]
