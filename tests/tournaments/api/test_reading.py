"""What the lists cost, hold and hide."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from jsonschema import Draft202012Validator, FormatChecker

from games.engine.cards import ALL_CARDS
from tests.games.api.test_openapi import as_json_schema
from tests.games.playing import move, state_of
from tests.tournaments.events import SWISS, account, ok

LISTS = ("entries/", "rounds/", "tables/", "standings/", "penalties/", "announcements/", "journal/")
STAFF_LISTS = ("preview/", "cancel/preview/")


def busy(event, entries):
    """In its second round, with a row in every list for each entry."""
    cup = event(SWISS, entries=entries).start()
    cup.play_games()
    for entry in cup.rows("entries/"):
        cup.do("penalties/", entry=entry["id"], points=0.5, reason="Slow play")
        cup.do("announcements/", subject="Tea", text="At four")
        ok(cup.client("organiser").post(f"/api/v1/leagues/{cup.league}/staff/", staff_row(entry)))
    return cup


def staff_row(entry):
    return {"account": entry["player"], "role": "auditor"}


@pytest.mark.slow
def test_lists_take_as_many_queries_however_long_they_are(event):
    def counts(cup):
        client, found = cup.client("organiser"), {}
        league = f"/api/v1/leagues/{cup.league}/"
        paths = {route: cup.path + route for route in LISTS + STAFF_LISTS}
        paths |= {"all": "/api/v1/tournaments/", "staff": league + "staff/", "league": league + "journal/"}
        for name, path in paths.items():
            with CaptureQueriesContext(connection) as queries:
                assert ok(client.get(path))["results"]
            found[name] = len(queries)
        return found

    assert counts(busy(event, 2)) == counts(busy(event, 7))


def test_a_list_is_paged(event):
    cup = event(SWISS, entries=3)
    first = ok(cup.get("standings/?limit=2"))
    second = ok(cup.client(None).get(first["next"]))
    assert [row["player"] for row in first["results"] + second["results"]] == ["p01", "p02", "p03"]
    assert second["next"] is None


@pytest.mark.slow
def test_answers_fit_the_openapi_document(event, api):
    cup = busy(event, 3)
    document = as_json_schema(api().get("/api/v1/schema/", HTTP_ACCEPT="application/json").json())
    routes = [("tournaments", cup.id, route) for route in ("", *LISTS, *STAFF_LISTS)]
    for kind, id_, route in routes + [("leagues", cup.league, route) for route in ("", "staff/", "journal/")]:
        content = document["paths"][f"/api/v1/{kind}/{{id}}/{route}"]["get"]["responses"]["200"]["content"]
        schema = content["application/json"]["schema"] | {"components": document["components"]}
        answer = ok(cup.client("organiser").get(f"/api/v1/{kind}/{id_}/{route}"))
        Draft202012Validator(schema, format_checker=FormatChecker()).validate(answer)


def test_not_even_the_owner_is_shown_a_card_or_a_secret(event):
    cup = event(SWISS, entries=2).start()
    game = cup.deal("p01")
    state = state_of(game)
    move(game, account(game.player_names[1]), type="swap", card=state.holdings[1].hand[0])
    any_card = re.compile(rf"\b({'|'.join(ALL_CARDS)})\b")
    assert any_card.search(cup.client("p01").get(f"/api/v1/games/{game.id}/").text)
    answers = [cup.get(route) for route in ("", cup.table("p01"), *LISTS, *STAFF_LISTS)]
    answers += [
        cup.post(cup.table("p01") + "pause/"),
        cup.client("organiser").get(f"/api/v1/games/{game.id}/"),
    ]
    for answer in answers:
        assert ok(answer)
        assert not any_card.search(answer.text)
        assert game.secret not in answer.text
