"""Each format, played to its end through real games."""

from collections import Counter
from itertools import combinations

import pytest

from games.models import Game
from tests.games.playing import play_out, state_of
from tests.tournaments.events import KNOCKOUT, SWISS, ok, refusal

TEAMS = {"teams": True}


def meetings(tables):
    return Counter(pair for table in tables for pair in combinations(sorted(table["players"]), 2))


def seated(game_id):
    return Game.objects.get(id=game_id).player_names


def test_swiss_has_no_rematch_and_no_second_bye(event):
    cup = event(SWISS, entries=5).start()
    cup.play_to_the_end()
    tables = cup.rows("tables/", by=None)
    byes = [table for table in tables if len(table["players"]) == 1]
    assert [(table["games"], table["source"]) for table in byes] == [([], "bye")] * 3
    assert len({table["players"][0] for table in byes}) == 3
    assert set(meetings(tables).values()) == {1}
    first = cup.rows("standings/", by=None)[0]
    assert (first["rank"], first["player"], first["points"], first["wins"]) == (1, "p01", 9, 3)
    assert {"opponents", "head_to_head", "score", "tricks", "seed"} <= set(first)


def test_eleven_sit_at_short_tables_as_the_preview_said(event):
    cup = event({"format": "swiss", "table_size": 4, "rounds": 1}, entries=11)
    assert cup.rows("preview/")[0]["rounds"][0]["tables"] == [4, 4, 3]
    assert cup.rows("preview/?entries=8")[0]["rounds"][0]["tables"] == [4, 4]
    assert sorted(map(len, cup.start().seating(1))) == [3, 4, 4]


def test_a_rematch_that_cannot_be_avoided_is_flagged(event):
    cup = event({**SWISS, "rounds": 2}, entries=2).start()
    cup.play_to_the_end()
    assert [table["rematches"] for table in cup.rows("tables/")] == [0, 1]


@pytest.mark.slow
def test_in_a_round_robin_every_pair_meets_once(event):
    cup = event({"format": "round_robin", "table_size": 3, "rounds": 4}, entries=9).start()
    cup.play_to_the_end()
    assert list(meetings(cup.rows("tables/")).values()) == [1] * 36


def test_a_knockout_with_a_third_place_table(event):
    cup = event({**KNOCKOUT, "third_place": True}).start()
    cup.play_to_the_end(strength=lambda name: int(name[1:]))
    assert sorted(cup.seating(2)) == [["p01", "p02"], ["p03", "p04"]]
    assert list(cup.points()) == ["p04", "p03", "p02", "p01"]


@pytest.mark.parametrize(("finalist", "rounds"), [("p01", 4), ("p02", 5)])
def test_a_grand_final_is_played_again_only_after_an_upset(event, finalist, rounds):
    cup = event({"format": "double_elimination"}).start()
    for _ in range(3):
        cup.play_games()
    cup.play_to_the_end(strength=lambda name: name == finalist)
    assert (len(cup.rows("rounds/")), next(iter(cup.points()))) == (rounds, finalist)


@pytest.mark.slow
def test_a_cut_keeps_group_mates_apart(event):
    groups = {"format": "round_robin", "table_size": 2, "groups": 2, "advance": 4}
    cup = event(groups, KNOCKOUT, entries=6).start()
    cup.play_to_the_end()
    group_of = {row["player"]: row["group"] for row in cup.rows("standings/?stage=1")}
    assert [{group_of[name] for name in table} for table in cup.seating(1, stage=2)] == [{1, 2}] * 2
    assert sorted(cup.points("?stage=2")) == ["p01", "p02", "p03", "p04"]
    assert [row["stage"] for row in cup.rows("standings/")] == [2, 2, 2, 2, 1, 1]
    assert refusal(cup.get("standings/?stage=3")) == "stage"


def test_seats_rotate_through_a_match(event):
    cup = event({"format": "swiss", "table_size": 3, "rounds": 1, "games_per_table": 3}, entries=3).start()
    cup.play_games(strength=lambda name: int(name[1:]))
    cup.play_to_the_end()
    (table,) = cup.rows("tables/")
    orders = [seated(game) for game in table["games"]]
    assert orders[0] == table["players"]
    assert [sorted(seat) for seat in zip(*orders, strict=True)] == [["p01", "p02", "p03"]] * 3
    assert cup.points() == {"p01": 3, "p02": 1.5, "p03": 0}


@pytest.mark.parametrize(
    "stage",
    [
        {"format": "swiss", "table_size": 6, "rounds": 1, "games_per_table": 2},
        {"format": "round_robin", "table_size": 4},
        {"format": "knockout", "table_size": 4},
        {"format": "double_elimination"},
    ],
    ids=lambda stage: stage["format"],
)
def test_partners_sit_opposite(event, stage):
    cup = event(stage, entries=3, rules=TEAMS).start()
    cup.play_to_the_end()
    tables = [table for table in cup.rows("tables/") if table["games"]]
    assert tables
    for table in tables:
        assert seated(table["games"][0]) == table["players"]
        for names in map(seated, table["games"]):
            half = len(names) // 2
            assert [name.replace("p", "q") for name in names[:half]] == names[half:]
    first = cup.rows("standings/")[0]
    assert (first["player"], first["players"]) == ("p01 & q01", ["p01", "q01"])


def test_a_game_played_out_gives_the_table_its_places_scores_and_tricks(event):
    cup = event(KNOCKOUT, entries=2, rules={"max_rounds": 1}).start()
    game = cup.game_of("p01")
    play_out(game)
    cup.run_tasks()
    (table,) = cup.rows("tables/")
    assert [(side["place"], side["score"], side["tricks"]) for side in table["entries"]] == [
        (player.place, player.score, player.scored_tricks) for player in state_of(game).players
    ]
    assert (table["source"], cup.status) == ("played", "finished")


def test_the_organisers_points_are_split_on_a_shared_place(event):
    stage = {"format": "swiss", "table_size": 4, "rounds": 1}
    cup = event(stage, over_the_board=True, place_points=[10, 4.5, 2, 0], tie_breaks=[]).start()
    ok(cup.type_result(("p01", 1), ("p02", 2), ("p03", 2), ("p04", 3)))
    rows = cup.rows("standings/")
    assert [(row["rank"], row["points"]) for row in rows] == [(1, 10), (2, 3.25), (2, 3.25), (4, 0)]
