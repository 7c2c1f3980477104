"""A script on any site reads what a visitor may, and nothing more."""

import pytest

from tests.tournaments.events import SWISS, ok
from tongist.accounts.services import issue_token

CLUB = {"Origin": "https://club.example"}
ALLOWED = "Access-Control-Allow-Origin"


@pytest.fixture
def cup(event):
    return event(SWISS, entries=2, over_the_board=True).start()


def preflight(client, path, method):
    return client.options(path, headers=CLUB | {"Access-Control-Request-Method": method})


def test_public_data_is_open_with_or_without_an_origin(cup, client):
    for route in ("", "standings/", "entries/?limit=1", "stream/", "nothing/"):
        for headers in (CLUB, {}, {"Origin": "http://["}):
            response = client.get(cup.path + route, headers=headers)
            assert response[ALLOWED] == "*"
            assert "Access-Control-Allow-Credentials" not in response
    first = client.get(f"{cup.path}standings/", headers=CLUB)
    assert {"ETag", "Retry-After"} <= set(first["Access-Control-Expose-Headers"].split(", "))
    again = client.get(f"{cup.path}standings/", headers=CLUB | {"If-None-Match": first["ETag"]})
    assert (again.status_code, again[ALLOWED]) == (304, "*")


def test_only_reading_without_credentials_is_offered(cup, client):
    offer = preflight(client, f"{cup.path}stream/", "GET")
    assert offer["Access-Control-Allow-Methods"] == "GET, HEAD"
    headers = set(offer["Access-Control-Allow-Headers"].split(", "))
    assert {"last-event-id", "if-none-match", "tongist-language"} <= headers
    assert "authorization" not in headers
    assert ALLOWED not in preflight(client, cup.path, "PATCH")
    assert ALLOWED not in client.post("/api/v1/login/", "{}", content_type="text/plain", headers=CLUB)


def test_pages_and_personal_answers_stay_closed(cup, client, organiser):
    for path in (
        "/",
        f"/tournaments/{cup.id}/",
        f"/embed/tournaments/{cup.id}/standings/",
        "/admin/",
        "/api/v1/docs/",
    ):
        assert ALLOWED not in client.get(path, headers=CLUB), path
    token = {"Authorization": f"Bearer {issue_token(organiser)[1]}"}
    by_token = client.get("/api/v1/me/", headers=CLUB | token)
    client.force_login(organiser)
    for response in (by_token, client.get("/api/v1/me/", headers=CLUB)):
        assert (response.status_code, ALLOWED in response) == (200, False)


def test_a_private_league_answers_as_one_that_does_not_exist(cup, client, api, organiser):
    ok(api(organiser).patch(f"/api/v1/leagues/{cup.league}/", {"is_public": False}))
    headers = CLUB | {"X-Request-ID": "same"}
    hidden, unknown = (
        client.get(f"/api/v1/tournaments/{id_}/", headers=headers) for id_ in (cup.id, cup.league)
    )
    assert (hidden.status_code, hidden.content, hidden.headers) == (404, unknown.content, unknown.headers)
