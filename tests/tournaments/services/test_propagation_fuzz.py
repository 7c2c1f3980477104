"""Rulings at random moments, in every format. TONGIST_TEST_FUZZ_SEEDS asks for a longer run."""

import os
from collections import Counter
from random import Random

import pytest

from tests.games.playing import ready
from tests.support.tiers import quick_only_for
from tests.tournaments.events import KNOCKOUT, SWISS, resign_in_turn
from tests.tournaments.services.refereeing import assert_ratings_equal_a_rebuild, findings, order, rule
from tongist.core.problems import Problem
from tournaments.models import Round, Side, TableGame

ROBIN = {"format": "round_robin", "table_size": 2}
DOUBLE = {"format": "double_elimination", "table_size": 2}
PLANS = [
    [{**KNOCKOUT, "third_place": True}],
    [DOUBLE],
    [{**SWISS, "rounds": 2, "advance": 4}, KNOCKOUT],
    [{**ROBIN, "groups": 2, "advance": 3}, DOUBLE],
    [{"format": "knockout", "table_size": 4, "advance_per_table": 2, "games_per_table": 2}],
    [{**SWISS, "rounds": 1, "advance": 4}, {**ROBIN, "groups": 2, "advance": 2}, KNOCKOUT],
    [{**ROBIN, "table_size": 3, "rounds": 1, "advance": 4}, {**SWISS, "rounds": 2, "groups": 2}],
]
RULINGS = 5


def rule_at_random(chance):
    game = chance.choice(list(TableGame.objects.filter(void=False))).game
    seats = game.seats.count()
    kind, terms = chance.choice(
        [
            *[("set_places", {"places": chance.sample(range(1, seats + 1), seats)})] * 4,
            ("forfeit", {"seat": chance.randrange(seats)}),
            ("replay", {}),
        ]
    )
    try:
        rule(game, kind, later=chance.choice(["stand", "replay"]), **terms)
    except Problem as problem:
        if problem.code != "bad_ruling":
            raise
        return False
    return True


SEEDS = range(int(os.environ.get("TONGIST_TEST_FUZZ_SEEDS", len(PLANS))))


@pytest.mark.parametrize("seed", quick_only_for([0, 1], SEEDS))
def test_every_event_still_ends(event, seed, monkeypatch):
    chance = Random(seed)
    cup = event(*PLANS[seed % len(PLANS)], entries=chance.randint(5, 7))
    monkeypatch.setattr("tournaments.log.chain.draw_from", lambda hash_: seed)
    cup.start()
    left, withdrawals = RULINGS, seed % 3 == 2
    while (links := list(TableGame.objects.filter(game__ended_at=None))) or left:
        luck = chance.random()
        if left and (luck < 0.25 or not links):
            left -= rule_at_random(chance)
        elif withdrawals and luck > 0.9:
            withdrawals = False
            cup.do(cup.entry(chance.choice(order())) + "withdraw/")
        elif luck < 0.5:
            game = chance.choice(links).game
            ready(game, *(seat.player for seat in game.seats.filter(ready=False, forfeit="")))
        else:
            resign_in_turn(chance.choice(links).game, lambda name: chance.random())
        cup.run_tasks()
        sides = Side.objects.exclude(table__status="void")
        assert max(Counter(sides.values_list("table__round", "entry")).values()) == 1
    assert cup.status == "finished"
    assert not Round.objects.filter(has_gaps=True).exists()
    assert sorted(order()) == sorted(entry["player"] for entry in cup.rows("entries/"))
    assert_ratings_equal_a_rebuild()
    assert findings() == []
