import pytest

from games.models import Game
from games.store import history
from games.web.friendly import FriendlyForm
from tests.games.playing import new_game, started_game, state_of


@pytest.fixture
def start(client, ada):
    client.force_login(ada)
    untouched = {field.name: field.initial for field in FriendlyForm() if field.initial is not None}
    return lambda **typed: client.post("/games/new/", untouched | typed)


def test_people_as_typed_and_bots_are_seated_under_the_chosen_rules(start, ben, cy):
    response = start(players=" BEN,  ada; cy ,", bots=1, jokers=2, power_cards=["WARD"])
    game = Game.objects.get()
    assert response.url == f"/games/{game.id}/"
    assert game.player_names[:3] == ["ada", "ben", "cy"]
    assert [seat.player.is_bot for seat in game.seats.all()] == [False, False, False, True]
    rules = history.state_of(game).rules
    assert (rules.jokers, rules.power_cards) == (2, ("WARD",))


@pytest.mark.parametrize(
    ("typed", "field", "words"),
    [
        ({"players": "nobody"}, "players", "No account is named"),
        ({"partner": "nobody"}, "partner", "No account is named"),
        ({"bots": 0}, "players", "2 to 6 players"),
        ({"teams": "on"}, "teams", "four or six"),
        ({"target_score": 0}, "target_score", "greater than"),
    ],
)
def test_a_refusal_is_shown_beside_its_field(start, typed, field, words):
    response = start(**typed)
    assert words in response.context["game_form"].errors[field][0]
    assert ('class="tucked" open' in response.text) == (field not in ("players", "partner"))
    assert not Game.objects.exists()


def test_naming_a_partner_is_enough_to_play_two_bots_in_teams(start, ben):
    start(partner=" Ben ")
    game = Game.objects.get()
    assert game.player_names[::2] == ["ada", "ben"]
    assert history.state_of(game).rules.teams


def test_declining_calls_a_game_off_and_a_stale_page_forfeits_nothing(client, ada, ben):
    client.force_login(ben)
    offered, dealt = new_game(ada, ben), started_game(ada, ben)
    home = client.get("/").text
    assert [f"/games/{game.id}/decline/" in home for game in (offered, dealt)] == [True, False]
    for game, words, status in ((offered, "You declined", "aborted"), (dealt, "too late", "playing")):
        assert words in client.post(f"/games/{game.id}/decline/", follow=True).text
        assert state_of(game).status == status
