"""What a chat shows of a link."""

import html
import re

import pytest

from tests.tournaments.events import SWISS, account, ok

USUAL = "Play Tongist online, and follow its leagues and tournaments live."


@pytest.fixture
def preview(visit):
    def tags(*arguments):
        found = re.findall(r'<meta property="og:(\w+)" content="([^"]*)">', visit(*arguments).text)
        return {name: html.unescape(content) for name, content in found}

    return tags


@pytest.fixture
def season(api, organiser):
    league = ok(api(organiser).post("/api/v1/leagues/", {"name": "Harbour", "time_zone": "Asia/Manila"}))
    return ok(api(organiser).post(f"/api/v1/leagues/{league['id']}/seasons/", {"name": "Spring"}))


def test_a_tournaments_link_follows_it_to_its_end(event, season, preview, settings):
    settings.CONFIGURED_URL = settings.PUBLIC_URL = "https://cards.example.org"
    name, division = 'A "cup" <b> &amp;', season["divisions"][0]["id"]
    later = event(SWISS, entries=0, division=division, name="Plate", first_round_at="2099-01-01T20:00")
    assert preview(f"/tournaments/{later.id}/")["description"] == (
        "A tournament of Harbour. Entries are open. It starts on Thu 1 Jan 2099, 20:00 Manila (UTC+8)."
    )
    cup = event(SWISS | {"rounds": 1}, name=name, over_the_board=True, division=division).start()
    page = f"/tournaments/{cup.id}/"
    assert preview(f"{page}?find=p01") == {
        "site_name": "Tongist",
        "type": "website",
        "title": f"{name}: Standings",
        "description": "A tournament of Harbour. It is in round 1.",
        "image": "https://cards.example.org/static/core/icon.png",
        "url": f"https://cards.example.org{page}",
    }
    first, second = cup.seating(1)
    ok(cup.type_result((first[0], 1), (first[1], 2)))
    assert preview(page)["description"].endswith(f"{first[0]} leads.")
    assert f"Under way: {name}. Coming up: Plate." in preview(f"/leagues/{cup.league}/")["description"]

    ok(cup.type_result((second[0], 1), (second[1], 2)))
    cup.run_tasks()
    for tab in ("", "seatings/", "history/"):
        assert re.search(
            r"It ended on \w+ \d+ \w+ \d{4}\. Won by p0\d\.$", preview(page + tab)["description"]
        )
    assert re.search(r"under way\. p0\d.* lead", preview(f"/seasons/{season['id']}/")["description"])
    assert preview(f"/players/{account('p01').id}/")["description"] == "A Tongist player with 1 result."


def test_private_pages_and_keys_give_nothing(event, season, preview, api, organiser):
    cup = event(SWISS, division=season["divisions"][0]["id"]).start()
    ok(api(organiser).patch(f"/api/v1/leagues/{cup.league}/", {"is_public": False}))
    usual = preview("/", "p01")
    assert (usual["title"], usual["description"], "url" in usual) == ("Tongist", USUAL, False)
    for path in (
        f"/tournaments/{cup.id}/",
        f"/tournaments/{cup.id}/projector/",
        f"/leagues/{cup.league}/",
        f"/seasons/{season['id']}/",
        f"/players/{account('p02').id}/",
        f"/games/{cup.game_of('p01').id}/",
    ):
        assert preview(path, "p01") == usual, path
    assert "secret" not in str(preview("/welcome/?key=secret"))
    assert preview("/leagues/")["title"] == "Leagues"
