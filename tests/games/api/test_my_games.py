import pytest

from tests.games.playing import move, new_game, started_game


@pytest.mark.parametrize("limit", [1, 2, 3, 4, 10])
def test_pages_run_from_open_games_into_past_ones_with_each_game_once(api, ada, ben, limit):
    past = [started_game(ada, ben) for _ in range(3)]
    for game in reversed(past):
        move(game, ben, type="resign")
    awaiting = [new_game(ada, ben) for _ in range(2)]
    waiting_for_ben = started_game(ada, ben)

    url, seen = f"/api/v1/games/?limit={limit}", []
    while url:
        page = api(ada).get(url).json()
        assert 0 < len(page["results"]) <= limit
        seen += [game["id"] for game in page["results"]]
        url = page["next"]
    assert seen == [str(game.id) for game in (*reversed(awaiting), waiting_for_ben, *past)]
