from datetime import datetime

from games.services import clocks
from games.services.scenes import STORY_LENGTH
from tests.games.api.calls import HANDS, url
from tests.games.playing import move, play_out, started_game


def test_a_scene_puts_the_view_into_words(api, ada, ben, clock):
    ben.is_bot = True
    ben.save()
    game = started_game(ada, ben, hands=HANDS, jokers=1)
    move(game, ben, type="play", card="7H", claim="AH")
    mine, watched = (api(user).get(url(game, "scene/?after=4")).json() for user in (ada, None))
    assert mine["game"] == api(ada).get(url(game)).json()
    assert (mine["bots"], datetime.fromisoformat(mine["now"])) == ([1], clock.after(0))
    assert [choice["card"] for choice in mine["choices"]["cards"] if not choice["refusal"]] == ["9H", "JOKER"]
    assert [event["text"] for event in mine["story"]] == ["ben played a card face down, claiming AH."]
    assert (watched["choices"], watched["story"]) == (None, mine["story"])

    move(game, ada, type="play", card="9H")
    later = api(ada).get(url(game, "scene/?after=999")).json()
    assert (later["trick_reason"]["card"], later["story"]) == ("9H", [])


def test_a_long_story_keeps_its_end(api, ada, ben):
    game = started_game(ada, ben, max_rounds=2, target_score=2000)
    end = play_out(game).seq
    story = api().get(url(game, "scene/")).json()["story"]
    assert [event["seq"] for event in story] == list(range(end - STORY_LENGTH + 1, end + 1))


def test_a_scene_counts_the_timeouts_left_to_its_reader(api, ada, ben, clock):
    game = started_game(ada, ben, turn_seconds=30)
    clock.advance(31)
    clocks.run_clock(game.id)
    left = [api(user).get(url(game, "scene/")).json()["timeouts_left"] for user in (ada, ben, None)]
    assert left == [3, 2, None]
