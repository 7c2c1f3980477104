import pytest

from games.models import Game
from games.store import history
from games.web.friendly import FriendlyForm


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
        ({"bots": 0}, "players", "2 to 6 players"),
        ({"teams": "on"}, "teams", "four or six"),
        ({"target_score": 0}, "target_score", "greater than"),
    ],
)
def test_a_refusal_is_shown_beside_its_field(start, typed, field, words):
    response = start(**typed)
    assert words in response.context["game_form"].errors[field][0]
    assert ('class="tucked" open' in response.text) == (field != "players")
    assert not Game.objects.exists()
