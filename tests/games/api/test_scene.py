from datetime import datetime

from games.services import clocks
from games.services.scenes import STORY_LENGTH
from tests.games.api.calls import HANDS, url
from tests.games.playing import move, play_out, play_round, started_game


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


def test_a_failed_challenge_is_named_wherever_its_points_are(api, ada, ben):
    game = started_game(ada, ben, hands=HANDS, jokers=1, target_score=2000)
    move(game, ben, type="play", card="7H", claim="7H")
    move(game, ada, type="challenge", target=1)
    told = [api(user).get(url(game, "scene/")).json()["story"][-1]["for_you"] for user in (ada, ben, None)]
    assert told == [
        "ben told the truth, and you lost 2 more tokens. That costs 4 points.",
        "ada challenged your true claim, and lost 2 more tokens.",
        None,
    ]
    scored = play_round(game, lambda view, _: view["you"]["legal_moves"][0]).seq + 1
    clocks.score_round(game.id)
    scene = api(ada).get(url(game, "scene/")).json()
    (sheets,), (lines,) = scene["score_sheets"], scene["game"]["rounds"]
    assert sheets[0][-2:] == [
        {"label": "unspent tokens", "points": -2},
        {"label": "failed challenge", "points": -4},
    ]
    assert sheets[1][-1] == {"label": "unspent tokens", "points": -10}
    assert [sum(cause["points"] for cause in sheet) for sheet in sheets] == [line["total"] for line in lines]
    frame = api(ada).get(url(game, f"replay/?seq={scored}")).json()
    assert "unspent tokens -2, failed challenge -4" in frame["text"] == scene["story"][-2]["text"]
    line = frame["score_reasons"][0]["lines"][-1]
    assert (line["part"], line["label"], line["points"]) == (
        "tokens",
        "unspent tokens and failed challenge",
        -6,
    )


def test_words_and_pages_use_a_persons_name_and_fields_keep_the_username(api, client, ada, ben):
    ben.display_name = "Ben <Okri>"
    ben.save()
    game = started_game(ada, ben)
    move(game, ben, type="resign")
    scene, index, frame = (
        api().get(url(game, route)).json() for route in ("scene/", "replay/index/", "replay/?seat=ben")
    )
    assert scene["names"] == index["names"] == ["ada", "Ben <Okri>"]
    assert scene["story"][-1]["text"] == frame["text"] == "The game is over: 1. ada, 2. Ben <Okri>."
    assert index["players"] == ["ada", "ben"]
    assert [view["seats"][1]["player"] for view in (scene["game"], frame["state"])] == ["ben", "ben"]
    for page in ("", "replay/"):
        assert "ada, Ben &lt;Okri&gt;" in client.get(f"/games/{game.id}/{page}").text
