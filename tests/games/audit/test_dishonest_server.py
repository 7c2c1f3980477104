"""Every record here is chained and signed with the real keys, so only deciding it again can find it out."""

import json
from copy import deepcopy
from datetime import datetime, timedelta
from functools import cache
from random import Random

import hypothesis
import pytest

from games.audit import Fault, check_events
from games.audit.records import check_record, read_record
from games.engine import commands, events
from games.engine.bots import random_move
from games.engine.cards import PACK
from games.engine.state import Status
from games.engine.tricks import playable
from tests.games.audit.forging import canonical, record_of, signed_anew
from tests.games.engine.random_games import (
    SAMPLE_OPTIONS,
    SEEDS_FOR_EVERY_EVENT,
    play_at_random,
    seeded,
    setups,
)
from tests.games.engine.table import REFEREE, RULED, Table, after, as_command


@cache
def _honest():
    table = Table(3, friendly=False, start_deadline=after(600), turn_seconds=30, max_rounds=1).start()
    table.now = after(20)
    table.do(commands.GiveTimeBack(after(5), after(15)))
    table.do(commands.AddTime(REFEREE, 5))
    table.do(commands.Pause(REFEREE))
    table.do(commands.Resume(REFEREE))
    table.expire()
    rng = Random(3)
    while not table.state.is_over:
        table.now += timedelta(seconds=1)
        seat = table.state.turn
        if table.state.status is Status.SCORING:
            table.score()
        else:
            table.do(as_command(seat, random_move(table.view(seat), rng)))
    table.do(commands.Rule(events.ScoreAdjusted(*RULED, 0, 1)))
    return record_of(table)


@pytest.fixture
def record():
    return deepcopy(_honest())


def first(record, type_, **data):
    return next(e for e in record["events"] if e["type"] == type_ and data.items() <= e["data"].items())


def fault_in(record, **how):
    with pytest.raises(Fault) as caught:
        check_record(read_record(signed_anew(record, **how)))
    return caught.value


def shifted(text, seconds):
    return (datetime.fromisoformat(text) + timedelta(seconds=seconds)).isoformat().replace("+00:00", "Z")


@seeded
@hypothesis.given(setups(most_rounds=3))
def test_any_honest_game_holds(setup):
    table = play_at_random(*setup)
    assert check_record(read_record(record_of(table))).state == table.state


def test_honest_games_with_every_type_of_event_hold():
    for seed in range(SEEDS_FOR_EVERY_EVENT):
        table = play_at_random(4, SAMPLE_OPTIONS, seed)
        assert check_record(read_record(record_of(table))).state == table.state


LIES = [
    ("game_created", {"rules_version": 2}, "rules version 2"),
    ("game_created", {"commitment": "0" * 64}, "commitment"),
    ("game_created", {"game": "another"}, "belongs to game another"),
    ("game_created", {"players": ["ada", "ada", "ben"]}, "different players"),
    ("game_created", {"players": ["ada"]}, "different players"),
    ("game_created", {"start_deadline": "2030-01-01T00:10:00"}, "not in UTC"),
    ("game_created", {"friendly": 0}, "Expected `bool`"),
    ("seat_ready", {"seat": -3}, "no seat -3"),
    ("seat_ready", {"seat": False}, "Expected `int`, got `bool`"),
    ("seat_ready", {"seat": 0.0}, "Expected `int`, got `float`"),
    ("seat_ready", {"entropy": "a,b"}, "letters and digits"),
    ("seat_ready", {"note": "hello"}, "unknown field"),
    ("round_dealt", {"dealer": 2}, "data.dealer is 2, and should be 0"),
    ("time_given_back", {"deadline": "2030-01-01T00:05:00Z"}, "not what the outage took"),
    ("time_given_back", {"outage_start": "2029-12-31T23:00:00Z"}, "not what the outage took"),
    ("time_given_back", {"outage_end": "2030-01-01T00:01:00Z"}, "had not ended"),
    ("time_given_back", {"outage_end": "2030-01-01T00:00:01Z"}, "took none"),
    ("time_added", {"seconds": -20}, "seconds can be added"),
    ("game_resumed", {"deadline": "2030-01-01T00:00:21Z"}, "data.deadline"),
    ("turn_timed_out", {"seat": 2}, "data.seat is 2"),
    ("card_played", {"by": "player"}, "data.by"),
    ("trick_won", {"points": 999}, "data.points is 999"),
    ("card_swapped", {"cost": 0}, "data.cost is 0"),
    ("card_swapped", {"drawn": "JOKER"}, "data.drawn"),
    ("game_finished", {"places": [1, 1, 1]}, "data.places"),
    ("score_adjusted", {"by": "ben"}, "sit in"),
    ("score_adjusted", {"reason": "Because."}, "digest"),
]


@pytest.mark.parametrize(("type_", "lie", "words"), LIES)
def test_a_lie_in_an_event(record, type_, lie, words):
    event = first(record, type_)
    event["data"].update(lie)
    fault = fault_in(record)
    assert fault.seq == event["seq"]
    assert words in fault.reason


@pytest.mark.parametrize("rules", [{"tokens": 11}, {"teams": True}, {"swap_discard": "TOP"}, {"wild": 1}])
def test_rules_out_of_range(record, rules):
    record["events"][0]["data"]["rules"].update(rules)
    assert fault_in(record).seq == 1


def test_a_stacked_deal(record):
    dealt = first(record, "round_dealt")
    hand, pile = dealt["data"]["hands"][1], dealt["data"]["draw_pile"]
    hand[0], pile[-1] = pile[-1], hand[0]
    fault = fault_in(record)
    assert fault.seq == dealt["seq"]
    assert "The deal is not the one" in fault.reason


def test_a_players_entropy_left_out_of_the_shuffle(record):
    first(record, "seat_ready")["data"]["entropy"] = "x7Kq"
    assert fault_in(record).seq == first(record, "round_dealt")["seq"]


def test_a_card_that_is_not_held(record):
    played, dealt = first(record, "card_played", by="player"), first(record, "round_dealt")
    played["data"]["card"] = dealt["data"]["draw_pile"][-1]
    fault = fault_in(record)
    assert fault.seq == played["seq"]
    assert "card_not_held" in fault.reason


def test_a_card_that_does_not_follow_suit():
    table = Table(2).start()
    leading, following = (holding.hand for holding in reversed(table.state.holdings))
    lead = next(card for card in PACK if card in leading and any(card[-1] == o[-1] for o in following))
    table.when(f"1 {lead}")
    revoke = min(set(following) - set(playable(following, table.state.trick)) - {"2S"})
    table.history.append((events.CardPlayed(0, revoke, None, None, "player"), table.now))
    fault = fault_in(record_of(table))
    assert fault.seq == len(table.history)
    assert "must_follow_suit" in fault.reason


def test_a_move_out_of_turn(record):
    played = first(record, "card_played", by="player")
    seat = (played["data"]["seat"] + 1) % 3
    played["data"].update(seat=seat, card=first(record, "round_dealt")["data"]["hands"][seat][0])
    fault = fault_in(record)
    assert fault.seq == played["seq"]
    assert "not_your_turn" in fault.reason


def test_a_wrong_score_whose_parts_add_up(record):
    scored = first(record, "round_scored")
    line = scored["data"]["lines"][1]
    line.update(cards=line["cards"] + 1, total=line["total"] + 1)
    fault = fault_in(record)
    assert fault.seq == scored["seq"]
    assert "data.lines[1].cards" in fault.reason


@pytest.mark.parametrize(
    ("type_", "data", "seconds", "words"),
    [
        ("turn_timed_out", {}, -0.000001, "before it ran out"),
        ("card_played", {"by": "player"}, 30, "after the clock ran out"),
        ("card_played", {"by": "player"}, -2, "earlier than"),
        ("trick_won", {}, 0.5, "same time"),
    ],
)
def test_a_wrong_time(record, type_, data, seconds, words):
    event = first(record, type_, **data)
    for later in record["events"][event["seq"] - 1 :]:
        later["at"] = shifted(later["at"], seconds)
    fault = fault_in(record)
    assert fault.seq == event["seq"]
    assert words in fault.reason


def test_an_outage_may_end_a_moment_after_its_event():
    table = Table(2, turn_seconds=30).start()
    table.now = after(40)
    table.do(commands.GiveTimeBack(after(10), after(40.2)))
    table.when("0 resign")
    assert check_record(read_record(record_of(table))).state == table.state


@pytest.mark.parametrize(
    "event",
    [
        events.GameFinished((1, 2)),
        events.GameAborted("nobody_came"),
        events.SeatsForfeited((1,), "timeouts"),
        events.SeatsForfeited((1,), "absent"),
        events.SeatsForfeited((0, 1), "resigned"),
        events.SeatsForfeited((1,), "removed"),
        events.SeatsForfeited((-1,), "removed", REFEREE),
        events.RoundScored(1, ()),
        events.PlacesRevised((1, 2)),
    ],
)
def test_an_event_with_no_cause(event):
    table = Table(2, turn_seconds=30).start()
    table.history.append((event, table.now))
    assert fault_in(record_of(table)).seq == 5


def test_no_event_of_play_can_be_dropped_or_repeated(record):
    for index in range(first(record, "turn_timed_out")["seq"] - 1, len(record["events"]) - 1):
        for copies in (0, 2):
            events_ = deepcopy(record["events"])
            events_[index : index + 1] = [deepcopy(events_[index]) for _ in range(copies)]
            assert fault_in({**record, "events": events_}).seq > index


def test_a_record_that_stops_before_the_end(record):
    for length in range(1, first(record, "game_finished")["seq"]):
        fault = fault_in({**record, "events": record["events"][:length]})
        assert (fault.seq, fault.reason[:13]) == (length + 1, "It is missing")


@pytest.mark.parametrize("change", [{"seq": 7}, {"seq": True}, {"type": "card_peeked"}, {"extra": 1}])
def test_a_wrong_envelope(record, change):
    record["events"][0].update(change)
    assert fault_in(record, renumber=False).seq == 1


def test_a_clock_beyond_the_calendar():
    table = Table(2, turn_seconds=30).start()
    record = json.loads(json.dumps(record_of(table)).replace("2030-01-01T00:00:00", "9999-12-31T23:59:59"))
    assert "calendar" in fault_in(record).reason


def test_the_events_of_a_game_in_play_can_be_checked():
    table = Table(2).start()
    links = [(event.pop("hash"), canonical(event))[::-1] for event in record_of(table)["events"]]
    assert check_events(links, table.secret, "g").state == table.state
