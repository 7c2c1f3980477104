"""Two real web processes on one database. Only the first takes this test for its proxy."""

import re
import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.support.installation import Installation, migrated_database
from tests.support.servers import Redis, running

PASSWORD = "seven of hearts"
MEBIBYTE = 1024 * 1024


@pytest.fixture(scope="module")
def hosts(tmp_path_factory, postgresql):
    with ExitStack() as stack:
        shared = {
            "DATABASE_URL": migrated_database(postgresql),
            "REDIS_URL": stack.enter_context(running(Redis)).url,
            "TONGIST_SECRET_KEY": secrets.token_hex(32),
            "TONGIST_SIGNING_KEY": secrets.token_hex(32),
        }
        both = [
            stack.enter_context(
                Installation(tmp_path_factory.mktemp("host"), TONGIST_TRUSTED_PROXIES=proxy, **shared)
            )
            for proxy in ("127.0.0.1", "192.0.2.1")
        ]
        both[0].command("migrate")
        yield [stack.enter_context(host.start_web().client()) for host in both]


def signed_up(client, name):
    account = {"username": name, "password": PASSWORD}
    token = client.post("/api/v1/signup/", json=account).json()["token"]
    return {"Authorization": f"Bearer {token}"}


def log_in(client, name, password, forwarded_for=None):
    headers = {"X-Forwarded-For": forwarded_for} if forwarded_for else {}
    account = {"username": name, "password": password}
    return client.post("/api/v1/login/", json=account, headers=headers).status_code


def refusal(response):
    return response.status_code, response.json()["code"]


def test_guesses_are_counted_once_for_all_processes(hosts):
    token = signed_up(hosts[0], "ada")
    assert [log_in(host, "ada", "wrong") for host in hosts * 6] == [401] * 10 + [429] * 2
    assert [host.get("/api/v1/me/", headers=token).status_code for host in hosts] == [200, 200]


def test_a_forwarded_address_counts_only_from_the_configured_proxy(hosts):
    proxied, direct = hosts
    signed_up(proxied, "ben")
    invented = [f"198.51.100.{number}" for number in range(11)]
    assert [log_in(direct, "ben", "wrong", address) for address in invented] == [401] * 10 + [429]
    # A proxy adds the address that it saw after whatever its client claimed.
    chains = [f"{address}, 203.0.113.1" for address in invented]
    assert [log_in(proxied, "ben", "wrong", chain) for chain in chains] == [401] * 10 + [429]
    assert log_in(proxied, "ben", PASSWORD, "203.0.113.2") == 201


def test_racing_requests_cannot_all_take_the_last_open_game(hosts):
    token = signed_up(hosts[0], "cy")

    def create(host):
        return host.post("/api/v1/games/", json={"players": ["cy"], "bots": 1}, headers=token).status_code

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(create, hosts * 16)) == [201] * 25 + [409] * 7


def test_the_server_refuses_what_is_too_big_or_not_text(hosts):
    host = hosts[1]
    assert host.get("/api/v1/keys/?" + "a" * 8000).status_code == 200
    assert refusal(host.get("/api/v1/keys/?" + "a" * 8200)) == (414, "address_too_long")
    assert host.get("/?" + "a" * 8200).status_code == 414
    assert host.get("/api/v1/keys/", headers={"Cookie": "a" * 32_000}).status_code == 200
    assert refusal(host.get("/api/v1/keys/", headers={"Cookie": "a" * 33_000})) == (431, "headers_too_large")
    unannounced = (b" " * MEBIBYTE for _ in range(9))
    assert refusal(host.post("/api/v1/login/", content=unannounced)) == (413, "too_large")
    for token in (b"\xff\xfe", b"\xed\xa0\x80"):
        response = host.get("/api/v1/me/", headers={"Authorization": b"Bearer " + token})
        assert refusal(response) == (401, "authentication_failed")
    for name in ("Content-Type", "Accept"):
        response = host.get("/api/v1/keys/", headers={name: "application/json; charset*=x''%FF"})
        assert refusal(response) == (400, "bad_request")
    for charset in ("hex", "utf-16"):
        response = host.get("/api/v1/keys/?limit=1", headers={"Content-Type": f"a/b; charset={charset}"})
        assert refusal(response) == (415, "unsupported_media_type")
    assert host.get("/api/v1/keys/", headers={"Content-Type": 'a/b; charset="UTF-8"'}).status_code == 200
    for part in ("%FF", "%ED%A0%80"):
        assert refusal(host.get(f"/api/v1/games/{part}/")) == (404, "not_found")
    assert refusal(host.get("/api/v1/games/%00/")) == (400, "invalid")


def test_a_form_that_is_too_big_is_a_413(hosts):
    host = hosts[1]
    form = {"csrfmiddlewaretoken": host.get("/login/").cookies["csrftoken"], "username": "a" * 8 * MEBIBYTE}
    assert host.post("/login/", data=form).status_code == 413


def test_a_form_that_reaches_both_processes_at_once_is_done_once_and_answered_alike(hosts):
    def press_four_times(address, cookies, **values):
        form = values | {"csrfmiddlewaretoken": cookies["csrftoken"]}
        headers = {"Cookie": "; ".join(map("=".join, cookies.items()))}
        with ThreadPoolExecutor(4) as pool:
            answers = list(pool.map(lambda host: host.post(address, data=form, headers=headers), hosts * 2))
        for host in hosts:
            host.cookies.clear()
        assert len({(it.status_code, it.text, it.cookies.get("tongist_session")) for it in answers}) == 1
        return answers[0]

    welcome = press_four_times("/signup/", {"csrftoken": "w" * 32}, username="dee", password=PASSWORD)
    assert welcome.status_code == 302
    page = press_four_times("/tokens/", dict(welcome.cookies), name="bot")
    token = {"Authorization": f"Bearer {re.search(r'tg_[^<]+', page.text)[0]}"}
    assert len(hosts[0].get("/api/v1/tokens/", headers=token).json()["results"]) == 1
