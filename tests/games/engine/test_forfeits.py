from games.engine.events import CardPlayed, GameAborted, GameFinished, SeatsForfeited
from tests.games.engine.table import Table, after, given, types


def tournament_table(players, **options):
    return Table(players, friendly=False, start_deadline=after(600), **options)


def test_a_forfeited_seat_is_played_for_at_once():
    table = given("7H 3C | KH 9H | 4H 5C")
    assert table.when("1 resign") == [SeatsForfeited((1,), "resigned")]
    assert table.when("0 7H")[-1] == CardPlayed(1, "9H", None, None, "forfeit")
    assert table.state.turn == 2


def test_the_last_side_wins_at_once_and_the_round_is_not_scored():
    table = given("AH 3C | 9H 4C | 4H 5C", scores=(0, 150, 90))
    assert table.when("0 AH, 1 resign, 2 resign")[-1] == GameFinished((1, 3, 2))
    assert table.of_seats("score") == [0, 150, 90]


def test_a_team_is_out_when_both_partners_are():
    table = given("3H 3C | 4H 4C | 5H 5C | 6H 6C", teams=True)
    assert types(table.when("1 resign, 2 resign")) == ["seats_forfeited"]
    assert table.when("3 resign")[-1] == GameFinished((1, 2, 1, 2))


def test_a_finished_round_is_scored_before_a_resignation():
    table = given("7H | 9H")
    events = table.when("0 7H, 1 9H, 1 resign")
    assert types(events) == ["round_scored", "round_dealt", "seats_forfeited", "game_finished"]
    assert (table.of_seats("score"), table.of_seats("place")) == ([-10, 16], [1, 2])


def test_a_resignation_comes_too_late_to_lose_a_game_that_is_won():
    table = given("7H | 9H", scores=(0, 190))
    assert types(table.when("0 7H, 1 9H, 1 resign")) == ["round_scored", "game_finished"]
    assert (table.of_seats("place"), table.of_seats("forfeited")) == ([2, 1], [False, False])


def test_resigning_before_the_start_aborts_a_friendly_game():
    table = Table(3)
    assert table.when("0 ready, 1 resign")[-1] == GameAborted("resigned")
    assert table.refusal("2 ready") == ("not_in_play", "The game was aborted.")


def test_resigning_before_the_start_forfeits_a_tournament_seat():
    events = tournament_table(3).when("0 ready, 2 ready, 1 resign")
    assert types(events) == ["seats_forfeited", "round_dealt", "card_played"]


def test_seats_that_miss_the_start_forfeit_together_and_share_last_place():
    table = tournament_table(4)
    table.when("0 ready, 1 ready")
    assert table.expire()[0] == SeatsForfeited((2, 3), "absent")
    assert (table.state.status, table.state.deadline) == ("playing", None)
    assert table.refusal("2 ready") == (
        "seat_forfeited",
        "Your seat was forfeited: it was not ready by the start deadline.",
    )
    assert table.when("0 resign")[-1] == GameFinished((2, 1, 3, 3))


def test_the_only_player_who_came_wins():
    table = tournament_table(3)
    table.when("1 ready")
    assert table.expire() == [SeatsForfeited((0, 2), "absent"), GameFinished((2, 1, 2))]


def test_a_table_where_nobody_came_is_aborted():
    assert tournament_table(2).expire() == [SeatsForfeited((0, 1), "absent"), GameAborted("nobody_came")]
