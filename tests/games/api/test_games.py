"""Creating, seeing and listing games."""

import uuid

import pytest

from tests.games.api.calls import GAMES, HANDS, accepted, post, refusal, url
from tests.games.playing import move, new_game, play_out, started_game
from tongist.accounts.models import User


def test_a_new_game_waits_with_every_option_filled_in(api, ada, ben):
    response = api(ada).post(GAMES, {"players": [" Ben", "ada"], "rules": {"tokens": 3}})
    view = accepted(response)
    assert response["Location"] == url(view["id"])
    assert (view["status"], view["seq"], view["turn"]) == ("waiting", 1, None)
    assert [seat["player"] for seat in view["seats"]] == ["ben", "ada"]
    assert (view["rules"]["tokens"], view["rules"]["target_score"], len(view["rules"])) == (3, 200, 11)
    assert view["you"] == {"seat": 1, "hand": [], "legal_moves": []}
    assert api(ada).get(response["Location"]).json() == view


def test_only_an_organiser_may_seat_others_alone(api, ada, ben, cy, organiser):
    body = {"players": ["ada", "ben"]}
    assert accepted(api(organiser).post(GAMES, body))["you"] is None
    status, code, detail = refusal(api(cy).post(GAMES, body))
    assert (status, code) == (403, "forbidden")
    assert "List yourself" in detail


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ({"players": ["ada"]}, "players: A game has 2 to 6 players, not 1."),
        ({"players": ["ada"] * 7}, "players: A game has 2 to 6 players, not 7."),
        ({"players": ["ada", "ADA"]}, "players: ada is listed twice"),
        ({"players": ["ada", "zed"]}, "zed"),
        ({"players": "ada"}, "players: "),
        ({"players": ["ada", 7]}, "players.1: Send text"),
        ({"rulez": {}}, "rulez: Unknown field. Did you mean rules?"),
        ({"rules": []}, "rules: "),
        ({"rules": {"trumps": True}}, "rules.trumps: There is no such option."),
        ({"rules": {"tokens": "3"}}, "rules.tokens: Give a whole number from 0 to 10."),
        ({"rules": {"tokens": None}}, "rules.tokens: Give a whole number from 0 to 10."),
        ({"rules": {"teams": True}}, "rules.teams: Teams need four or six players, not 2."),
    ],
)
def test_a_bad_game_is_refused_by_name(api, ada, ben, body, words):
    status, code, detail = refusal(api(ada).post(GAMES, {"players": ["ada", "ben"], **body}))
    assert (status, code) == (400, "invalid")
    assert words in detail
    assert api(ada).get(GAMES).json() == {"results": [], "next": None}


def test_a_views_rules_can_be_posted_for_a_rematch(api, ada, ben):
    rules = api(ada).get(url(new_game(ada, ben, jokers=1))).json()["rules"]
    assert accepted(api(ada).post(GAMES, {"players": ["ada", "ben"], "rules": rules}))["rules"] == rules


def test_listing_creating_and_moving_need_a_token(api, ada, ben):
    game = new_game(ada, ben)
    for response in (api().get(GAMES), api().post(GAMES, {}), post(api(), game, type="ready")):
        assert refusal(response)[:2] == (401, "not_authenticated")


@pytest.mark.parametrize(
    ("route", "to_a_player"), [("", 200), ("events/", 200), ("record/", 409), ("moves/", 201)]
)
def test_a_missing_game_and_a_private_one_answer_alike(api, ada, ben, cy, route, to_a_player, monkeypatch):
    monkeypatch.setattr("games.access._hosts.may_watch", lambda user, host: False)
    private = new_game(ada, ben, host=uuid.uuid4())

    def call(user, game):
        return post(api(user), game, type="ready") if route == "moves/" else api(user).get(url(game, route))

    expected = (404, "not_found", "There is no game with this id.")
    assert refusal(call(cy, private)) == refusal(call(cy, uuid.uuid4())) == expected
    assert call(ada, private).status_code == to_a_player


def test_spectators_see_the_table_but_no_hand_or_face_down_card(api, ada, ben, cy):
    game = started_game(ada, ben, hands=HANDS, jokers=1)
    own = accepted(post(api(ben), game, type="play", card="7H", claim="AH"))["game"]
    assert own["trick"] == [{"seat": 1, "card": "7H", "claim": "AH", "as": None}]
    response = api().get(url(game))
    assert response["Cache-Control"] == "no-store"
    assert response.json() == api(cy).get(url(game)).json()
    assert response.json() == own | {"you": None, "trick": [own["trick"][0] | {"card": None}]}


def test_my_games_come_with_those_that_wait_on_me_first(api, ada, ben, cy):
    my_turn = started_game(ben, ada)
    not_ready = new_game(ada, cy)
    their_turn = started_game(ada, ben)
    over = started_game(ada, ben)
    move(over, ben, type="resign")
    new_game(ben, cy)

    mine = api(ada).get(GAMES).json()["results"]
    assert [game["id"] for game in mine] == [str(game.id) for game in (not_ready, my_turn, their_turn, over)]
    assert [game["waiting_on_you"] for game in mine] == [True, True, False, False]
    assert (mine[1]["players"], mine[1]["seat"], mine[3]["place"]) == (["ben", "ada"], 1, 1)
    first_page = api(ada).get(GAMES, {"limit": 3}).json()
    assert first_page["results"] + api(ada).get(first_page["next"]).json()["results"] == mine
    assert api(ada).get(GAMES, {"status": "Waiting, finished"}).json()["results"] == [mine[0], mine[3]]
    assert refusal(api(ada).get(GAMES, {"status": "won"}))[2].startswith("status: Give any of waiting")


def test_a_renamed_player_keeps_their_seat(api, ada, ben):
    game = started_game(ada, ben)
    User.objects.filter(id=ada.id).update(username="adele")
    assert api().get(url(game)).json()["seats"][0]["player"] == "adele"


@pytest.mark.parametrize("limit", [1, 7, 5000])
def test_pages_of_events_have_no_gaps(api, ada, ben, limit):
    game = new_game(ada, ben, max_rounds=1)
    last = play_out(game).seq
    seen, next_url = [], url(game, f"events/?after=2&limit={limit}")
    while next_url:
        page = api().get(next_url).json()
        assert 0 < len(page["results"]) <= limit
        seen += [event["seq"] for event in page["results"]]
        next_url = page["next"]
    assert seen == list(range(3, last + 1))
    for after in (last, 2**31 - 1):
        assert api().get(url(game, "events/"), {"after": after}).json() == {"results": [], "next": None}


@pytest.mark.parametrize("query", ["after=-1", "after=x", "limit=0"])
def test_a_bad_page_is_refused_by_name(api, ada, ben, query):
    status, code, detail = refusal(api().get(url(new_game(ada, ben), f"events/?{query}")))
    assert (status, code, detail[:5]) == (400, "invalid", query[:5])
