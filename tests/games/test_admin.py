import uuid

import pytest

from games.engine.events import EVENT_TYPES
from games.models import Game
from games.presentation.narration import _TELLERS
from games.services import clocks, officiating, reading
from tests.games.api.calls import HANDS
from tests.games.playing import move, new_game, play_round, started_game
from tongist.accounts.models import User

ADMIN = "/admin/games/game/"


@pytest.fixture
def hosted(ada, ben, organiser, client, monkeypatch):
    """A game whose host the logged-in organiser staffs."""
    host = uuid.uuid4()
    monkeypatch.setattr("games.access._hosts.staffed_by", lambda user: [host])
    User.objects.filter(id=organiser.id).update(is_superuser=False)
    client.force_login(organiser)
    return new_game(ada, ben, host=host)


def test_an_organiser_finds_their_own_games_and_no_others(client, ada, ben, hosted):
    friendly = new_game(ada, ben)
    assert ADMIN in client.get("/admin/").text
    assert list(client.get(ADMIN, {"q": "ada"}).context["cl"].result_list) == [hosted]
    assert "The table was set for ada and ben." in client.get(f"{ADMIN}{hosted.id}/change/").text
    for other in (friendly.id, "nonsense"):
        assert client.get(f"{ADMIN}{other}/change/").status_code == 404


def test_games_cannot_be_added_changed_or_deleted(client, hosted):
    assert client.post(f"{ADMIN}add/").status_code == 403
    assert client.post(f"{ADMIN}{hosted.id}/delete/", {"post": "yes"}).status_code == 403
    client.post(f"{ADMIN}{hosted.id}/change/", {"status": "finished"})
    assert Game.objects.get().status == "waiting"


def test_a_damaged_game_says_so(client, hosted):
    Game.objects.update(head_hash="0" * 64)
    assert "are damaged" in client.get(f"{ADMIN}{hosted.id}/change/").text


def test_the_story_tells_every_kind_of_event(ada, ben, clock):
    game = started_game(ada, ben, hands=HANDS, jokers=1, turn_seconds=10, target_score=2000)
    move(game, ben, type="swap", card="3D")
    move(game, ben, type="double_down")
    move(game, ben, type="play", card="7H", claim="AH")
    move(game, ada, type="challenge", target=1)
    move(game, ada, type="play", card="JOKER")
    clock.go_down(7)
    clock.come_back()
    clock.advance(10)
    clocks.run_clock(game.id)
    officiating.pause(game.id, ada)
    officiating.add_time(game.id, ada, 5)
    officiating.resume(game.id, ada)
    play_round(game)
    move(game, ada, type="resign")
    aborted = new_game(ada, ben)
    move(aborted, ben, type="resign")
    assert set(_TELLERS) == set(EVENT_TYPES)

    def told(game):
        story = reading.story_of(Game.objects.get(id=game.id))
        return {number: [line.text for line in lines] for number, lines in story.items()}

    story = told(game)
    assert story[0] == ["The table was set for ada and ben.", "ada was ready.", "ben was ready."]
    assert story[1][:10] == [
        f"ada dealt round 1.\nada held {HANDS[0]}.\nben held {HANDS[1]}.",
        "ben swapped 3D for 2C.",
        "ben doubled down.",
        "ben played 7H face down, claiming AH.",
        "ada challenged ben. The card was 7H: a lie, caught.",
        "ada played a Joker as AH.",
        "ada won the trick (7H JOKER) for 27 points.",
        "The server could not be reached, so 7 s were added to the clock.",
        "ada ran out of time.",
        "The server played 3C for ada.",
    ]
    assert story[1][-1].startswith("Round 1 was scored.\nada: ")
    assert story[2][1:] == ["ada resigned.", "The game is over: 1. ben, 2. ada."]
    assert told(aborted)[0][-1] == "The game was aborted: a player left before it started."
