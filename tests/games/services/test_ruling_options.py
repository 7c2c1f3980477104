from games.services.ruling_options import is_open_to, seats_open_to
from games.services.rulings import KINDS
from tests.games.playing import move, new_game, started_game, state_of


def beyond_the_usual(game):
    kinds = {kind for kind in KINDS if is_open_to(state_of(game), kind)}
    assert kinds >= {"dismiss", "adjust_score", "replay"}
    return kinds - {"dismiss", "adjust_score", "replay"}


def test_the_options_follow_the_game(ada, ben, cy):
    assert beyond_the_usual(new_game(ada, ben)) == {"forfeit"}
    game = started_game(ada, ben, cy)
    assert beyond_the_usual(game) == {"forfeit", "void_round"}

    move(game, ben, type="resign")
    assert beyond_the_usual(game) == {"forfeit", "void_round", "reinstate"}
    assert seats_open_to(state_of(game), "forfeit") == [0, 2]
    assert seats_open_to(state_of(game), "reinstate") == [1]

    move(game, cy, type="resign")
    assert beyond_the_usual(game) == {"set_places"}
