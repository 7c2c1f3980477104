"""The players' pages that no journey shows to axe, on a desk and on the narrowest phone."""

import os

from django.utils import timezone

from tests.support.axe import serious_violations
from tests.tournaments.conftest import event  # noqa: F401
from tests.tournaments.events import KNOCKOUT, SWISS, account, ok
from tests.tournaments.reporting.nights import FOURS, OPTIONS, Board
from tests.tournaments.services.refereeing import dispute

WIDE, NARROW = 1280, 320


def pages_of_a_player(create):
    """Each is named, and is yielded while the tournaments stand as it needs."""
    cup = create(SWISS, entries=2, check_in=True, away_limit=1)
    pairs = create(SWISS | {"table_size": 4}, entries=1, rules={"teams": True})
    others = create(SWISS | {"table_size": 4}, entries=0, rules={"teams": True})
    for name in ("join", "away", "withdraw"):
        yield name, f"/tournaments/{cup.id}/{name}/"
    yield "enter", f"/tournaments/{others.id}/enter/"
    yield "decline", f"/tournaments/{pairs.id}/entries/{pairs.entry_id('p01')}/decline/"
    yield "calendar", "/calendar/"

    game = create(KNOCKOUT, entries=2).start().deal("p01")
    yield "open-dispute", f"/games/{game.id}/dispute/"
    yield "dispute", f"/disputes/{dispute('p01').id}/"
    yield "disputes", "/disputes/"

    board = Board(create(FOURS, **OPTIONS).start())
    own, rival = f"/tournaments/{board.cup.id}/my-table/", board.players.index("p02")
    table = f"{own}?table={board.id}"
    yield "absent", f"{table}&do=absent"
    ok(board.deal(1))
    yield "deal", f"{table}&do=deal&game=1&deal=1"
    yield "scores", f"{table}&do=report"
    ok(board.report(rival))
    yield "report-and-pad", own
    ok(board.post("confirm/", board.players.index("p01")))
    yield "result", table

    weekly = {"scheduling": "agreed", "days_between_rounds": 7, "first_round_at": timezone.now().isoformat()}
    league = create({"format": "round_robin", "table_size": 2}, **weekly).start()
    yield "arrange", f"/tournaments/{league.id}/{league.table('p01')}time/"
    yield "home", "/"


def test_the_players_pages_pass_axe_and_fit_a_small_phone(page, live_server, event, client, settings):  # noqa: F811
    faults = []

    def check(name):
        for width in (WIDE, NARROW):
            page.set_viewport_size({"width": width, "height": 700})
            if folder := os.environ.get("TONGIST_TEST_PICTURES"):
                page.screenshot(path=f"{folder}/{name}-{width}.png", full_page=True)
            faults.extend(f"{name} at {width}: {fault}" for fault in serious_violations(page))
            if (needed := page.evaluate("document.documentElement.scrollWidth")) > width:
                faults.append(f"{name} at {width}: it is {needed} wide")

    page.goto(f"{live_server.url}/tournaments/{event(SWISS, entries=0, **OPTIONS).id}/join/")
    check("walk-in")
    page.goto(f"{live_server.url}/check/")
    page.get_by_label("A game's record").set_input_files(
        {"name": "a.json", "mimeType": "text/plain", "buffer": b"{}"}
    )
    page.get_by_role("button", name="Check", exact=True).click()
    page.locator("#verdict").wait_for()
    check("verdict")

    client.force_login(account("p01"))
    session = client.cookies[settings.SESSION_COOKIE_NAME]
    page.context.add_cookies([{"name": session.key, "value": session.value, "url": live_server.url}])
    # A stream would hold the test server's one database connection while the next page is set up.
    page.route(lambda url: "stream" in url and "/static/" not in url, lambda route: route.abort())
    for name, path in pages_of_a_player(event):
        assert (page.goto(live_server.url + path).status, page.url) == (200, live_server.url + path), name
        check(name)
    assert faults == []
