"""A game's words follow each reader, and its facts follow nobody."""

import pytest

from games import translation
from games.engine import commands
from games.engine.legality import Refusal, check_move, legal_moves
from tests.games.api.calls import HANDS, refusal, url
from tests.games.playing import move, play_out, started_game, state_of
from tongist.core import languages


@pytest.fixture
def game(ada, ben):
    game = started_game(ada, ben, hands=HANDS, jokers=1, max_rounds=1)
    move(game, ben, type="play", card="7H", claim="AH")
    return game


def test_each_reader_of_one_table_is_told_of_it_in_their_own_language(api, ada, game):
    told = {
        "es": ("ben jugó una carta boca abajo, y declaró AH.", "Se salió a corazones y tienes 9H."),
        "fil": (
            "Tumira si ben ng isang baraha nang nakataob, at idineklarang AH.",
            "Nanguna ang puso at may hawak kang 9H.",
        ),
        "en": ("ben played a card face down, claiming AH.", "Hearts were led and you hold 9H."),
    }
    effects = set()
    for code, (story, why_not) in told.items():
        headers = {languages.HEADER: code}
        scene = api(ada).get(url(game, "scene/"), headers=headers).json()
        assert (scene["story"][-1]["text"], scene["choices"]["cards"][0]["refusal"]) == (story, why_not)
        refused = api(ada).post(url(game, "moves/"), {"type": "play", "card": "3C"}, headers=headers)
        assert refusal(refused) == (422, "must_follow_suit", why_not)
        effects.add(scene["actions"]["swap"]["effect"])
    assert len(effects) == len(told)


def test_only_the_words_of_a_replay_change_with_the_language(api, game):
    with languages.override("es"):
        play_out(game)

    def read(route):
        return [api().get(url(game, route), headers={languages.HEADER: code}).json() for code in ("en", "es")]

    for route in ("", "events/", "record/"):
        english, spanish = read(route)
        assert english == spanish
    english, spanish = (index["events"] for index in read("replay/index/"))
    for one, other in zip(english, spanish, strict=True):
        assert one.pop("text") != other.pop("text")
        assert one == other


def test_trying_moves_translates_nothing_until_a_refusal_is_read(game, monkeypatch):
    state, asked = state_of(game), []
    noting = translation._translator._replace(gettext=lambda message: asked.append(message) or message)
    monkeypatch.setattr(translation, "_translator", noting)
    for legal in legal_moves(state, 0):
        check_move(state, legal)
    with pytest.raises(Refusal) as refused:
        check_move(state, commands.Play(0, "3C"))
    assert asked == []
    assert refused.value.detail == "Hearts were led and you hold 9H."
    assert len(asked) == 1
