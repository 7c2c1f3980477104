"""Bare pages for other sites' frames, and the page that gives their code."""

import html
import re

import pytest

from tests.tournaments.events import KNOCKOUT, SWISS, ok
from tongist.accounts.models import User
from tournaments.models import Season
from tournaments.services.reports.season_stamps import public_season_stamps


@pytest.fixture
def season(api, organiser):
    league = ok(api(organiser).post("/api/v1/leagues/", {"name": "Harbour", "time_zone": "Asia/Manila"}))
    return ok(api(organiser).post(f"/api/v1/leagues/{league['id']}/seasons/", {"name": "Spring"}))


@pytest.fixture
def cup(event, season):
    return event(KNOCKOUT, entries=2, over_the_board=True, division=season["divisions"][0]["id"])


@pytest.fixture
def embeds(cup, season):
    tabs = [f"/embed/tournaments/{cup.id}/{tab}/" for tab in ("standings", "fixtures", "bracket")]
    return [*tabs, f"/embed/seasons/{season['id']}/"]


def may_be_framed(response):
    return "X-Frame-Options" not in response and "frame-ancestors" not in response["Content-Security-Policy"]


def test_they_follow_a_tournament_from_before_its_start(cup, embeds, read):
    def show(*expected):
        for path, words in zip(embeds, expected, strict=True):
            assert words in read(path)

    show("2 entries p01 p02", "when the first round is published", "No bracket", "This table fills")
    cup.start()
    show("Standings #Name", "Round 1 p01 p02", "Final", "This table fills")
    ok(cup.type_result(("p02", 1), ("p01", 2)))
    cup.run_tasks()
    show("Final standings", "Played", "Won by p02", "1 p02 75")


def test_only_they_may_be_framed_and_they_know_no_reader(cup, embeds, visit):
    cup.start()
    User.objects.filter(username="p01").update(language="es", time_zone="Europe/Berlin")
    for path in embeds:
        visitors, own = visit(path), visit(f"{path}?me=true&find=p01", "p01")
        assert may_be_framed(visitors)
        assert (own.text, dict(own.cookies)) == (visitors.text, {})
        assert '<base target="_blank">' in visitors.text
        assert not re.search("<form|<button|<input", visitors.text)
    for path in ("/", "/login/", "/admin/login/", f"/tournaments/{cup.id}/", f"/tournaments/{cup.id}/share/"):
        response = visit(path)
        assert response["X-Frame-Options"] == "DENY"
        assert "frame-ancestors 'none'" in response["Content-Security-Policy"]


def test_a_private_leagues_are_missing_even_for_its_owner(cup, embeds, visit, read, api, organiser):
    ok(api(organiser).patch(f"/api/v1/leagues/{cup.league}/", {"is_public": False}))
    unknown = visit(f"/embed/seasons/{cup.id}/")
    for path in embeds:
        response = visit(path, "organiser")
        assert (response.status_code, response.text, may_be_framed(response)) == (404, unknown.text, True)
    assert "nothing of it can be embedded" in read(f"/tournaments/{cup.id}/share/", "organiser")
    assert "Embed" not in read(f"/tournaments/{cup.id}/", "organiser")


def test_the_address_holds_the_zone_and_language_and_links_in_the_frame_keep_them(event, cup, visit):
    later = event(SWISS, league=cup.league, first_round_at="2099-01-01T20:00")
    path = f"/embed/tournaments/{later.id}/standings/"
    assert "20:00 Manila" in visit(path).text == visit(f"{path}?zone=Nowhere").text
    assert "13:00 Berlin" in visit(f"{path}?zone=Europe/Berlin").text

    grouped = event(SWISS | {"groups": 2, "rounds": 1}, league=cup.league).start()
    page = visit(f"/embed/tournaments/{grouped.id}/standings/?language=es&zone=UTC&page=1").text
    assert '<html lang="es">' in page
    assert 'href="?language=es&amp;zone=UTC&amp;stage=1" target="_self"' in page


def test_the_tabs_lead_to_code_that_frames_a_working_address(cup, season, visit):
    def framed(path):
        code = html.unescape(re.search("<textarea.*?>(.*)</textarea>", visit(path).text)[1])
        address = re.fullmatch('<iframe src="http://testserver(.*?)" title=.*></iframe>', code)[1]
        assert visit(address).status_code == 200
        return address

    share = f"/tournaments/{cup.id}/share/"
    assert share in visit(f"/tournaments/{cup.id}/").text
    assert framed(share) == f"/embed/tournaments/{cup.id}/standings/"
    assert framed(f"{share}?show=bracket&shown_in=es") == f"/embed/tournaments/{cup.id}/bracket/?language=es"
    assert f"/seasons/{season['id']}/share/" in visit(f"/seasons/{season['id']}/").text
    assert framed(f"/seasons/{season['id']}/share/") == f"/embed/seasons/{season['id']}/"


def test_a_seasons_stamp_moves_with_its_table_and_goes_when_it_is_private(cup, api, organiser):
    id_ = Season.objects.get().id
    cup.start()
    before = public_season_stamps([id_])[id_]
    ok(cup.type_result(("p02", 1), ("p01", 2)))
    cup.run_tasks()
    assert public_season_stamps([id_])[id_].news != before.news
    ok(api(organiser).patch(f"/api/v1/leagues/{cup.league}/", {"is_public": False}))
    assert public_season_stamps([id_]) == {}
