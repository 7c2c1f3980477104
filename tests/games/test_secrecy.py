"""Plays a round and searches everything that the server says for what its reader may not know."""

import logging
import re

import pytest
from django.contrib import admin
from django.urls import reverse

from games.engine.cards import PACK
from tests.games.api.calls import GAMES, post, url
from tests.games.playing import move, play_round, started_game, state_of
from tongist.accounts.models import User

CARD = re.compile(rf"(?<![\w-])(?:{'|'.join(PACK)})(?![\w-])")
ADMIN = "/admin/games/game/"
HANDS = ["9H 3C 4C 5C 6C 7C 8C", "7H 10H 3D 4D 5D 6D 7D", "KH 3S 4S 5S 6S 7S 8S"]


@pytest.fixture
def superuser(client, organiser):
    User.objects.filter(id=organiser.id).update(is_superuser=True)
    client.force_login(organiser)
    return client


def admin_pages(game):
    lists = [
        reverse(f"admin:{m._meta.app_label}_{m._meta.model_name}_changelist") for m in admin.site._registry
    ]
    queries = ["q=ada", "status__exact=playing", "_facets=1", "o=3.-4", "o=9", "_popup=1&_to_field=secret"]
    pages = [f"{ADMIN}{game.id}/{page}/" for page in ("change", "history", "delete")]
    return ["/admin/", *lists, *pages, *(f"{ADMIN}?{query}" for query in queries)]


def test_nothing_hidden_gets_out(api, ada, ben, cy, dee, organiser, superuser, caplog):
    caplog.set_level(logging.DEBUG)
    players = [ada, ben, cy]
    game = started_game(*players, hands=HANDS)
    public = {"2S"}  # Refusals and help texts name the Tongist Card.
    own = {player: set(hand.split()) for player, hand in zip(players, HANDS, strict=True)}

    def search(text, reader=None):
        assert set(CARD.findall(text)) <= public | own.get(reader, set())
        assert game.secret not in text

    def search_everything():
        for reader in (*players, dee, organiser, None):
            client = api(reader)
            answers = [client.get(url(game, route)) for route in ("", "events/", "record/")]
            answers += [
                client.get(GAMES),
                post(client, game, type="play", card="JOKER"),
                post(client, game, type="challenge", target=5),
                post(client, game, type="resign", seq=1),
            ]
            for answer in answers:
                search(f"{answer.headers} {answer.text}", reader)
        for page in admin_pages(game):
            search(superuser.get(page, follow=True).text)
        search(caplog.text)

    own[ben].add(state_of(game).draw_pile[0])
    steps = [
        (ben, {"type": "swap", "card": "3D"}, []),
        (ben, {"type": "play", "card": "7H", "claim": "AH"}, ["AH"]),
        (cy, {"type": "play", "card": "KH", "claim": "2H"}, ["2H"]),
        (ada, {"type": "challenge", "target": 1}, ["7H"]),
        (ada, {"type": "play", "card": "9H"}, ["9H", "KH"]),
    ]
    for player, body, shown in steps:
        answer = post(api(player), game, **body)
        assert answer.status_code == 201
        public.update(shown)
        search(answer.text, player)
        search_everything()

    # The search does find cards and the secret where they are.
    move(game, ada, type="resign")
    move(game, ben, type="resign")
    for opened in (api().get(url(game, "record/")), superuser.get(f"{ADMIN}{game.id}/change/")):
        with pytest.raises(AssertionError):
            search(opened.text)


def test_the_story_opens_a_scored_round_and_not_the_next(ada, ben, superuser, run_tasks):
    game = started_game(ada, ben, hands=HANDS[:2], target_score=2000)
    play_round(game)
    run_tasks()
    first, second = superuser.get(f"{ADMIN}{game.id}/change/").text.split("<summary>Round 2")
    assert f"ada held {HANDS[0]}." in first
    assert "ben dealt round 2." in second
    assert CARD.findall(second) == []


@pytest.mark.parametrize(
    "probe",
    [
        ADMIN + "?secret__startswith={}",
        ADMIN + "?q={}",
        ADMIN + "?events__text__contains={}",
        "/admin/accounts/user/?seats__game__secret__startswith={}",
    ],
)
def test_an_admin_list_cannot_be_asked_about_the_secret(ada, ben, superuser, probe):
    game = started_game(ada, ben)
    response = superuser.get(probe.format(game.secret[:12]))
    if "?q=" in probe:
        assert response.context["cl"].result_count == 0
    else:
        assert response.status_code == 400
