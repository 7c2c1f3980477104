"""Choosing a partner, and declining."""

from uuid import uuid4

import pytest

from tests.games.api.calls import GAMES, accepted, refusal, url
from tests.games.playing import new_game, started_game, state_of, types_of


@pytest.mark.parametrize(
    ("players", "bots"), [(["ada"], 2), (["ada", "BEN"], 2), (["cy", "ben", "ada"], 1), (["ben", "ada"], 4)]
)
def test_a_partner_sits_opposite(api, ada, ben, cy, players, bots):
    view = accepted(api(ada).post(GAMES, {"players": players, "bots": bots, "partner": "ben"}))
    names = [seat["player"] for seat in view["seats"]]
    assert abs(names.index("ada") - names.index("ben")) * 2 == len(set(names)) == len(names)
    assert view["rules"]["teams"]


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"partner": "ada", "bots": 3}, "partner"),
        ({"partner": "nobody"}, "partner"),
        ({"rules": {"teams": False}}, "partner"),
        ({"bots": 1}, "rules.teams"),
    ],
)
def test_a_partner_that_cannot_be_seated_is_refused(api, ada, ben, body, field):
    response = api(ada).post(GAMES, {"players": ["ada"], "bots": 2, "partner": "ben"} | body)
    assert (response.status_code, response.json()["field"]) == (400, field)


def test_a_declined_game_is_a_resignation_before_the_deal_and_its_record_holds(api, verify, ada, ben):
    game = new_game(ada, ben)
    first, again = (api(ben).post(url(game, "decline/")) for _ in range(2))
    assert (first.status_code, first.json()["status"], first.json()) == (200, "aborted", again.json())
    assert types_of(game) == ["game_created", "seats_forfeited", "game_aborted"]
    status, printed = verify(api().get(url(game, "record/")).json())
    assert status == 0
    assert f"2nd seat, account {ben.id}: no place (aborted), score 0, forfeited (resigned)" in printed


def test_only_a_seated_player_declines_and_only_an_undealt_friendly(api, ada, ben, cy):
    for game, player, answer in (
        (new_game(ada, ben), cy, (403, "not_seated")),
        (started_game(ada, ben), ben, (409, "cannot_decline")),
        (new_game(ada, ben, host=uuid4()), ben, (409, "cannot_decline")),
    ):
        assert refusal(api(player).post(url(game, "decline/")))[:2] == answer
        assert not state_of(game).is_over
