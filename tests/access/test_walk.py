"""Every route and admin page, as every kind of person. A new route fails until tests/access/table has it."""

import re
from dataclasses import replace

import pytest

from tests.access.judging import faults
from tests.access.roles import ADMIN_USERS, ANONYMOUS, ROLES, SITE, STAFF
from tests.access.routes import METHODS, by_route, disagreements
from tests.access.rows import WHY, post
from tests.access.table import TABLE
from tests.access.world import username
from tests.support.tiers import quick_only_for
from tests.tournaments.events import SWISS
from tournaments import access
from tournaments.models import League


def walk(visitor, secrets, rows, roles, is_public):
    League.objects.filter(id=visitor.world.ids.league).update(is_public=is_public)
    return [
        f"{row} as {role} {fault}"
        for row in rows
        for role in roles
        for fault in faults(row, role, is_public, visitor.visit(row, role), secrets)
    ]


def one_who_may(row):
    return min(row.allowed(is_public=True) - {ANONYMOUS}, default="superuser")


def assert_none(found):
    assert not found, "\n".join(found)


def test_the_table_has_every_route_and_method_and_no_others():
    assert_none(disagreements(TABLE))


@pytest.mark.parametrize("role", quick_only_for(["player", "rival"], ROLES))
def test_in_a_private_league_each_role_gets_what_the_table_says(visitor, secrets, role):
    assert_none(walk(visitor, secrets, TABLE, [role], is_public=False))


@pytest.mark.slow
@pytest.mark.parametrize("role", ROLES)
def test_in_a_public_league_each_role_gets_what_the_table_says(visitor, secrets, role):
    # Being public changes who may know of a thing. Whoever knew already has been walked through it above.
    rows = [row for row in TABLE if _is_news_to(role, row) or _is_a_list(row)]
    assert_none(walk(visitor, secrets, rows, [role], is_public=True))


def _is_news_to(role, row):
    is_shut_out = row.is_admin and role not in ADMIN_USERS  # The admin's log-in is the same for any league.
    return role not in row.known_to(is_public=False) and row.scope != SITE and not is_shut_out


def _is_a_list(row):
    return row.method == "GET" and row.scope == SITE and not row.open_cards


def test_a_write_by_cookie_needs_the_csrf_token(visitor):
    found = []
    for row in TABLE:
        if row.method != "GET" and row.needs_csrf:
            visit = visitor.visit(row, one_who_may(row), cookie=True, csrf=False)
            if visit.status != 403 or visit.written:
                found.append(f"{row} got {visit.status}, and wrote to {visit.written}")
    assert_none(found)


def test_the_api_takes_a_cookie_with_its_csrf_token_unless_the_account_is_deactivated(visitor):
    (row,) = (row for row in TABLE if str(row) == "PATCH /api/v1/leagues/{league}/")
    assert visitor.visit(row, "owner", cookie=True).status == 200
    assert visitor.visit(row, "deactivated", cookie=True).status == 401


@pytest.mark.slow
def test_a_method_with_no_row_changes_nothing_and_lets_nobody_else_in(visitor):
    found = []
    for rows in by_route(TABLE).values():
        row = rows[-1]
        for method in METHODS - {row.method for row in rows}:
            tried = replace(row, method=method)
            visit = visitor.visit(tried, one_who_may(row))
            for_insiders = visit.status < 300 and "rival" not in row.allowed(is_public=True)
            if visit.written:
                found.append(f"{method} {row.address} wrote to {visit.written}")
            elif for_insiders and visitor.visit(tried, "rival").status < 300:
                found.append(f"{method} {row.address} lets the rival in")
    assert_none(found)


@pytest.mark.slow
def test_another_leagues_row_is_not_reached_under_ones_own_address(visitor):
    theirs, tried, found = visitor.world.rival_ids, 0, []
    for row in TABLE:
        names = re.findall(r"/{(\w+)}", row.address)
        if len(names) > 1 and row.scope != SITE:
            own = {names[0]: theirs.league if names[0] == "league" else theirs.running}
            visit, tried = visitor.visit(row, "rival", ids=own), tried + 1
            if visit.status != 404 or visit.written:
                found.append(f"{row} got {visit.status}, and wrote to {visit.written}")
    assert tried > 50
    assert_none(found)


API, ROOM = "/api/v1/tournaments/", "/admin/tournaments/tournament/"
NEW_CUP = {"name": "Plate", "stages": [SWISS]}
SWAP = {"first": "{own_first}", "second": "{second}"}
RESULTS = [{"entry": "{own_entry}", "place": 1}, {"entry": "{entry}", "place": 2}]


@pytest.mark.parametrize(
    ("address", "body", "status"),
    [
        (API, NEW_CUP | {"league": "{league}"}, 403),
        (API, NEW_CUP | {"division": "{division}"}, 403),
        (API, NEW_CUP | {"league": "{own_league}", "division": "{division}"}, 400),
        (API + "{own_running}/penalties/", {"entry": "{entry}", "points": 1, **WHY}, 400),
        (API + "{own_running}/tables/{own_table}/excuse/", {"entry": "{entry}", **WHY}, 400),
        (API + "{own_running}/tables/{own_table}/unexcuse/", {"entry": "{excused_entry}"}, 400),
        (API + "{own_running}/tables/{own_table}/result/", {"source": "walkover", "results": RESULTS}, 400),
        (API + "{own_drafted}/rounds/{own_draft}/swap/", SWAP, 400),
        ("/api/v1/games/{own_game}/rulings/", {"kind": "dismiss", "dispute": "{dispute}", **WHY}, 400),
        (ROOM + "add/?league={own_league}&division={division}", {}, 404),
        (ROOM + "{own_running}/table/{own_table}/excuse/", {"entry": "{entry}", **WHY}, 200),
        (ROOM + "{own_drafted}/round/{own_draft}/swap/", SWAP, 200),
        ("/admin/tournaments/division/{own_division}/take-out/", {"players": "{player}"}, 200),
    ],
)
def test_another_leagues_row_is_not_reached_through_a_body(visitor, address, body, status):
    own = {f"own_{name}": id_ for name, id_ in vars(visitor.world.rival_ids).items()}
    visit = visitor.visit(*post(address, STAFF, body), "rival", ids=own)
    assert (visit.status, visit.written) == (status, set()), visit.text


def test_the_walk_notices_a_guard_that_is_taken_out(visitor, secrets, monkeypatch):
    monkeypatch.setattr(access, "has_role", lambda *_: True)
    rows = [row for row in TABLE if row.address.endswith("{running}/pause/") and row.method == "POST"]
    found = walk(visitor, secrets, rows, ["auditor"], is_public=False)
    assert sum("should be refused, and wrote" in fault for fault in found) == len(rows) == 2


def test_the_walk_notices_a_hand_or_an_address_that_reaches_the_wrong_person(visitor, secrets):
    rows = {str(row): row for row in TABLE}
    for name, own in {
        "GET /api/v1/games/{game}/": secrets.hand,
        "GET /api/v1/me/": {"player@mail.example"},
    }.items():
        visit = visitor.visit(rows[name], "player")
        assert username("player") in visit.text
        assert secrets.leaks(rows[name], "player", True, visit) == []
        leaks = set(secrets.leaks(rows[name], "entrant", True, visit))
        assert set() < leaks <= own
