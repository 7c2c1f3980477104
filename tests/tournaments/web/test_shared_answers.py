"""While readers are busy, visitors share one drawing of an address, and see no more or less for it."""

import asyncio
import threading

import httpx
import pytest
from django.core.handlers.wsgi import WSGIHandler
from django.db import connection

from tests.limits.test_lanes import run
from tests.tournaments.events import SWISS, account, ok
from tongist.accounts.services import issue_token
from tongist.accounts.services.accounts import change_profile
from tongist.accounts.services.erasure import erase
from tongist.accounts.web import zone
from tongist.core import priority
from tongist.core.serving import lanes, shared_answers
from tongist.core.serving.bridge import WSGIBridge
from tournaments.web import private_links

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.slow]


class Site:
    """A web process, with a count of the requests that reached Django."""

    def __init__(self):
        self.django, self.drawn, self.gate = WSGIHandler(), 0, threading.Event()
        self.gate.set()
        self.bridge = WSGIBridge(self.handle)
        self.bridge.lanes.readers.busy_until = float("inf")

    def handle(self, environ, start_response):
        try:
            response = self.django(environ, start_response)
        finally:
            connection.close()
        self.drawn += 1
        self.gate.wait()
        return response

    async def ask(self, path, **headers):
        transport = httpx.ASGITransport(self.bridge)
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as web:
            return await web.get(path, headers=headers)

    def get(self, path, **headers):
        return run(self.ask(path, **headers))


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setattr(shared_answers, "REST_FOR_WORK", 0)
    monkeypatch.setattr(shared_answers, "FRESH_SECONDS", 60)
    monkeypatch.setattr(lanes, "BUSY_SECONDS", 3600)
    site = Site()
    yield site
    site.bridge.shared._stamps._thread.submit(lambda: connection.close()).result()


@pytest.fixture
def cup(event):
    return event(SWISS, entries=2, over_the_board=True).start()


def test_a_crowd_causes_one_drawing_which_outlasts_shedding(site, cup, client, monkeypatch):
    page = f"/tournaments/{cup.id}/"

    async def crowd(path):
        return await asyncio.gather(*(site.ask(path, cookie=f"csrftoken={n:032}") for n in range(30)))

    for count, path in enumerate([page, f"{page}seatings/", cup.path, f"{cup.path}standings/"], 1):
        answers, alone = run(crowd(path)), client.get(path, SERVER_NAME="localhost")
        assert {(it.status_code, it.content) for it in answers} == {(200, alone.content)}
        assert len({it.headers["X-Request-ID"] for it in answers}) == 30
        again = site.get(path, **{"If-None-Match": alone["ETag"]})
        assert (again.status_code, again.content, site.drawn) == (304, b"", count)

    assert site.get(page, **{"X-Request-ID": "mine"}).headers["X-Request-ID"] == "mine"

    monkeypatch.setattr(shared_answers, "FRESH_SECONDS", 0)
    assert (site.get(page).status_code, site.drawn) == (200, 5)
    monkeypatch.setattr(lanes, "MOST_READERS_WAITING", 0)
    assert (site.get(page).status_code, site.get(f"{page}about/").status_code) == (200, 503)
    ok(cup.type_result(("p01", 1), ("p02", 2)))
    assert site.get(page).status_code == 503


def test_a_change_shows_at_once_and_nothing_private_is_shared(site, cup, client, api, organiser):
    page, league = f"/tournaments/{cup.id}/", f"/api/v1/leagues/{cup.league}/"
    ok(api(organiser).patch(league, {"name": "Harbour"}))
    assert "Harbour" in site.get(page).text
    ok(api(organiser).patch(league, {"name": "Quayside"}))
    assert "Quayside" in site.get(page).text
    change_profile(account("p01"), display_name="Zelda")
    assert "Zelda" in site.get(page).text

    # Someone who has left the staff has no entry to rename, and is still named in the history.
    ok(api(organiser).post(f"{league}staff/", {"account": account("quentin").username, "role": "referee"}))
    ok(cup.type_result(("p01", 1), ("p02", 2), by="quentin"))
    account("quentin").league_roles.all().delete()
    assert "quentin" in site.get(f"{page}history/").text
    erase(account("quentin"), account("quentin"))
    assert "quentin" not in site.get(f"{page}history/").text

    visitors = site.get(page).text
    client.force_login(account("p02"))
    session = {"cookie": f"tongist_session={client.session.session_key}"}
    token = {"authorization": f"Bearer {issue_token(organiser)[1]}"}
    assert site.get(page, **session).text != visitors == site.get(page).text
    assert site.get(cup.path).status_code == 200
    ok(api(organiser).patch(league, {"is_public": False}))
    assert (site.get(page, **session).status_code, site.get(cup.path, **token).status_code) == (200, 200)
    assert (site.get(page).status_code, site.get(cup.path).status_code) == (404, 404)


def test_while_moves_queue_only_a_page_may_lag_and_it_says_so(site, cup, api, organiser, monkeypatch):
    page, rest = f"/tournaments/{cup.id}/", f"{cup.path}standings/"
    monkeypatch.setattr(priority, "moves_queue", lambda: True)
    assert ["Age" in site.get(path).headers for path in (page, rest, page)] == [False] * 3
    change_profile(account("p01"), display_name="Zelda")
    lagging = site.get(page)
    assert ("Zelda" in lagging.text, "Age" in lagging.headers, "Zelda" in site.get(rest).text) == (
        False,
        True,
        True,
    )
    with monkeypatch.context() as later:
        later.setattr(shared_answers, "FRESH_SECONDS", 0)
        assert ["Zelda" in site.get(page).text, "Zelda" in site.get(page).text, site.drawn] == [True, True, 4]
    erase(account("p01"), account("p01"))
    assert "Zelda" not in site.get(page).text
    ok(api(organiser).patch(f"/api/v1/leagues/{cup.league}/", {"is_public": False}))
    assert site.get(page).status_code == 404


def test_nobody_gets_a_drawing_that_began_before_a_change_that_they_came_after(site, cup):
    async def race():
        site.gate.clear()
        first = asyncio.create_task(site.ask(f"{cup.path}standings/"))
        while not site.drawn:
            await asyncio.sleep(0.01)
        await asyncio.to_thread(rename)
        second = asyncio.create_task(site.ask(f"{cup.path}standings/"))
        await asyncio.sleep(0.1)
        site.gate.set()
        return ["Zelda" in answer.text for answer in await asyncio.gather(first, second)]

    def rename():
        change_profile(account("p01"), display_name="Zelda")
        connection.close()

    assert run(race()) == [False, True]


def test_each_zone_has_its_own_drawing_and_a_private_links_holder_shares_none(site, cup):
    def drawings(cookie):
        site.drawn = 0
        assert [site.get(cup.path, cookie=cookie).status_code for _ in range(2)] == [200, 200]
        return site.drawn

    cookies = [f"{zone.COOKIE}=Asia/Manila", f"{zone.COOKIE}=Europe/Oslo", f"{private_links.COOKIE}=key"]
    assert list(map(drawings, cookies)) == [1, 1, 2]


def test_a_shared_answer_counts_towards_the_rate_and_an_idle_server_shares_none(site, cup, settings):
    settings.RATE_LIMIT = "3/day"
    assert [site.get(cup.path).status_code for _ in range(4)] == [200, 200, 200, 429]
    settings.RATE_LIMIT, site.drawn, site.bridge.lanes.readers.busy_until = "off", 0, 0
    assert (site.get(cup.path).status_code, site.drawn) == (200, 1)


def test_embeds_are_shared_and_a_shared_answer_is_open_to_other_sites(site, cup, monkeypatch):
    embed, rest = f"/embed/tournaments/{cup.id}/standings/", f"{cup.path}standings/"
    answers = [site.get(embed) for _ in range(2)]
    assert (site.drawn, ["X-Frame-Options" in one.headers for one in answers]) == (1, [False, False])
    site.get(rest)
    shared = site.get(rest, origin="https://club.example")
    assert (site.drawn, shared.headers["Access-Control-Allow-Origin"]) == (2, "*")

    monkeypatch.setattr(lanes, "MOST_READERS_WAITING", 0)
    busy = site.get(f"{cup.path}entries/", origin="https://club.example")
    assert (busy.status_code, busy.headers["Access-Control-Allow-Origin"]) == (503, "*")
    busy = site.get(f"/embed/tournaments/{cup.id}/fixtures/")
    assert (busy.status_code, "frame-ancestors" in busy.headers["Content-Security-Policy"]) == (503, False)
