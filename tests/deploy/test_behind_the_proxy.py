"""Play through TLS and Caddy, on the processes that the compose file describes."""

import re
import signal
import socketserver
import sys
from random import Random

import httpx
import pytest

from games.engine.bots import sensible_move
from tests.deploy.files import URL, Files, program
from tests.deploy.names import serving
from tests.deploy.proxy import HOST, VISITOR, Proxy
from tests.deploy.stack import PROXY_ADDRESS, Stack
from tests.support.processes import wait_until
from tests.support.servers import running_postgresql
from tests.support.streams import Listener

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It needs many loopback addresses")

PASSWORD = "a long walk to the table"
GAME = {"players": ["ada", "ben"], "rules": {"max_rounds": 1}}
# A replica with this limit shows by a 429 that it was reached, and whom it takes a caller for.
STRICT = {"TONGIST_RATE_LIMIT": "2/hour"}


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    for name in ("caddy", "redis-server", "wget"):
        program(name)
    with (
        running_postgresql() as postgresql,
        Stack(Files(tmp_path_factory.mktemp("stack")), postgresql) as stack,
    ):
        yield stack.start()


@pytest.fixture(scope="module")
def tokens(stack):
    return dict(line.split() for line in stack.run("tongist", "adduser", "ada", "ben").splitlines())


@pytest.fixture(scope="module")
def strict_replica(stack):
    return stack.add_replica(**STRICT)


@pytest.fixture(scope="module")
def second_replica(stack):
    return stack.add_replica()


@pytest.fixture(scope="module")
def web_unit(stack):
    stack.start_web_unit()


@pytest.fixture
def proxy(stack, files, caddy):
    with Proxy(stack, files).running(caddy) as proxy:
        yield proxy


def submit(browser, address, origin=URL, **fields):
    (token, *_) = re.findall(r'name="csrfmiddlewaretoken" value="(\w+)"', browser.get(address).text)
    return browser.post(address, data={"csrfmiddlewaretoken": token, **fields}, headers={"Origin": origin})


def count_games(client):
    return len(client.get("/api/v1/games/").raise_for_status().json()["results"])


def play_a_watched_game(proxy, tokens):
    """It ends only if the worker scores the round."""
    players = [proxy.client(token) for token in tokens.values()]
    game = f"games/{players[0].post('/api/v1/games/', json=GAME).json()['id']}/"
    stream, seen = Listener(proxy.client(), game + "stream/"), 0

    def play_on():
        nonlocal seen
        for player in players:
            view = player.get(f"/api/v1/{game}").json()
            if move := sensible_move(view, Random(1)):
                view = player.post(f"/api/v1/{game}moves/", json=move).raise_for_status().json()["game"]
            # Nothing more is played until these frames are here, so a buffer would never fill.
            while seen < view["seq"]:
                seen = stream.take()[0].id
        return view["status"] == "finished"

    wait_until(play_on, "the game to end")
    assert stream.rest()[-1].event == "end"


def test_the_settings_pass_the_deployment_checks(stack):
    assert "no issues" in stack.run("tongist", "check", "--deploy", "--fail-level", "WARNING")


@pytest.mark.parametrize("service", ["postgres", "redis", "web", "worker"])
def test_a_health_check_passes_only_where_its_service_runs(stack, service):
    address = stack.replica if service == "web" else "127.0.0.1"
    wait_until(lambda: stack.healthy(service, address), f"{service} to be healthy")
    if service in ("postgres", "web"):
        assert not stack.healthy(service, next(stack.addresses))
    elif service == "redis":
        assert not stack.healthy(service, REDISCLI_AUTH="wrong")
    else:
        unserved = stack.environment(service)["REDIS_URL"].removesuffix("/0") + "/1"
        assert not stack.healthy(service, REDIS_URL=unserved)


def test_the_backup_unit_writes_a_backup(stack, tmp_path):
    _, *arguments, folder = stack.files.unit_command("backup")
    assert folder.startswith(stack.files.settings()["TONGIST_DATA_DIR"])
    stack.run("tongist", *arguments, tmp_path)
    assert len(list(tmp_path.glob("*.backup"))) == 1


def test_a_player_logs_in_with_secure_cookies(stack, proxy, tokens):
    assert proxy.healthy()
    link = stack.run("tongist", "login_link", "ada").strip()
    kept = [token["id"] for token in proxy.client(tokens["ada"]).get("/api/v1/tokens/").json()["results"]]
    chosen = {"new_password1": PASSWORD, "new_password2": PASSWORD, "keep_tokens": kept}
    assert submit(proxy.client(), link, **chosen).status_code == 302

    browser, login = proxy.client(), {"username": "ada", "password": PASSWORD}
    assert browser.get(f"http://{HOST}/login/").headers["Location"].startswith(URL)
    assert browser.post("/login/", data=login, headers={"Origin": URL}).status_code == 403
    assert submit(browser, "/login/", origin="https://elsewhere.example", **login).status_code == 403
    assert submit(browser, "/login/", **login).status_code == 302
    secure = {cookie.name: cookie.secure for cookie in browser.cookies.jar}
    assert "tongist_session" in secure
    assert all(secure.values()), secure
    me = browser.get("/api/v1/me/")
    assert me.json()["username"] == "ada"
    assert "max-age" in me.headers["Strict-Transport-Security"]
    assert browser.get("/static/core/site.css").status_code == 200


def test_two_replicas_stream_each_move_at_once(stack, proxy, tokens, second_replica):
    proxy.replicas.append(second_replica)
    play_a_watched_game(proxy, tokens)


def test_the_web_unit_of_one_host_streams_each_move_at_once(stack, files, caddy, tokens, web_unit):
    with Proxy(stack, files, one_host=True).running(caddy) as proxy:
        proxy.replicas.clear()
        play_a_watched_game(proxy, tokens)


def test_a_client_cannot_choose_its_address(stack, proxy, strict_replica):
    proxy.replicas[:] = [strict_replica]
    visitor, neighbour = (proxy.client(address=next(stack.addresses)) for _ in range(2))
    claims = [{"X-Forwarded-For": f"192.0.2.{number}"} for number in range(3)]
    assert [visitor.get("/api/v1/keys/", headers=claim).status_code for claim in claims] == [200, 200, 429]
    assert neighbour.get("/api/v1/keys/").status_code == 200


def test_only_the_proxy_is_believed(stack):
    def status_from(address):
        with httpx.Client(transport=httpx.HTTPTransport(local_address=address), trust_env=False) as client:
            headers = {"Host": HOST, "X-Forwarded-Proto": "https"}
            return client.get(f"http://{stack.replica}:{stack.web_port}/login/", headers=headers).status_code

    assert (status_from(PROXY_ADDRESS), status_from(VISITOR)) == (200, 301)


def test_metrics_are_for_the_inside_only(stack, proxy):
    token = stack.environment("web")["TONGIST_METRICS_TOKEN"]
    inside = f"http://{stack.replica}:{stack.web_port}/metrics"
    assert httpx.get(inside, headers={"Authorization": f"Bearer {token}"}, trust_env=False).status_code == 200
    for path in ("/metrics", "/metrics?a=b", "/%6detrics"):
        assert proxy.client(token).get(path).status_code == 404


def test_large_bodies_reach_the_server_which_refuses_them_in_its_own_words(proxy, tokens):
    ada = proxy.client(tokens["ada"])
    answer = ada.post("/api/v1/games/", json={"players": "a" * 9 * 2**20})
    assert (answer.status_code, answer.json()["status"]) == (413, 413)


def test_a_new_replica_is_found_and_a_dead_one_is_passed_over(stack, proxy, tokens, caddy):
    ada = proxy.client(tokens["ada"])
    assert ada.get("/api/v1/me/").status_code == 200
    newcomer = stack.add_replica(**STRICT)
    proxy.replicas.append(newcomer)
    wait_until(lambda: ada.get("/api/v1/me/").status_code == 429, "an answer from the new replica")

    stack.processes[newcomer].stop(signal.SIGKILL)  # Its address stays listed.
    assert [ada.get("/api/v1/me/").status_code for _ in range(4)] == [200] * 4
    before = count_games(ada)
    answers = [ada.post("/api/v1/games/", json=GAME).status_code for _ in range(4)]
    # Debian's drops a body with the connection that failed. One host has no other replica to give it to.
    is_debians = stack.files.output(caddy, "version").lstrip("v").startswith("2.6.")
    assert set(answers) <= ({201, 502} if is_debians else {201})
    assert count_games(ada) == before + answers.count(201)


def test_a_post_that_a_dying_replica_may_have_carried_out_is_not_repeated(stack, proxy, tokens):
    class HangUp(socketserver.BaseRequestHandler):
        def handle(self):
            self.request.recv(65536)

    ada, address = proxy.client(tokens["ada"]), next(stack.addresses)
    with serving(socketserver.TCPServer((address, stack.web_port), HangUp)):
        proxy.replicas.append(address)
        before = count_games(ada)
        assert sorted(ada.post("/api/v1/games/", json=GAME).status_code for _ in range(2)) == [201, 502]
        assert count_games(ada) == before + 1


def test_with_no_replica_the_answer_is_coded_and_no_link_is_logged(stack, files, caddy):
    files.edit("Caddyfile", "admin off", "admin off\ndebug")  # So that it logs all that it ever would.
    with Proxy(stack, files).running(caddy) as proxy:
        proxy.replicas[:] = [next(stack.addresses)]
        answer = proxy.client().get("/welcome/?key=hush", headers={"Referer": f"{URL}/welcome/?key=hush"})
        assert answer.status_code == answer.json()["status"] == 502
        assert answer.headers["Retry-After"]
        assert answer.headers["Content-Type"] == "application/problem+json"
        assert answer.json().keys() == {"type", "title", "status", "code", "detail"}
        assert (answer.json()["type"], answer.json()["title"]) == ("about:blank", "Bad Gateway")
        page = proxy.client().get("/", headers={"Accept": "text/html,*/*"})
        assert (page.status_code, page.headers["Content-Type"]) == (502, "text/html; charset=utf-8")
        assert "Error 502" in page.text
        log = proxy.log_file.read_text()
    assert '"request":' in log
    assert "hush" not in log
