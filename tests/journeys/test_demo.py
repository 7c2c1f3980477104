import json
import re
import shlex
import signal
import time

from tests.support.installation import Installation
from tongist.accounts.services import create_account
from tournaments.demo.cup import GUEST, seat_key


def printed(log, label):
    return re.findall(rf"^{label}: +(\S+)$", log, re.MULTILINE)


def wait_for(condition):
    for _ in range(600):
        if result := condition():
            return result
        time.sleep(0.1)
    raise AssertionError("it never happened")


def test_the_demo_seats_you_carries_on_and_keeps_out_of_real_data(tmp_path):
    with Installation(tmp_path) as demo:
        demo.start("--pace", 0.05, command="demo")
        *_, body, url = shlex.split(next(line for line in demo.log.splitlines() if line.endswith("/moves/")))
        link = printed(demo.log, "Play now")[0]
        with demo.client() as newcomer:
            assert newcomer.get(link[:-1]).status_code == 404
            assert newcomer.get("/api/v1/me/").status_code == 401
            table = newcomer.get(link, follow_redirects=True)
            assert (table.status_code, f"/api/v1{table.url.path}moves/") == (200, url.removeprefix(demo.url))
            assert newcomer.get("/api/v1/me/").json()["username"] == "guest"
            for label in ("Weekly", "Projector", "Review"):
                assert newcomer.get(printed(demo.log, label)[0]).status_code == 200, label
            assert "Clasificación" in newcomer.get(printed(demo.log, "Español")[0]).text
            assert "Ranggo" in newcomer.get(printed(demo.log, "Filipino")[0]).text
        with demo.client() as visitor:
            assert (
                "Demo Night 1" in visitor.get(printed(demo.log, "Guest slip")[0], follow_redirects=True).text
            )
            site = printed(demo.log, "Club site")[0]
            assert "Demo Cup 1" in visitor.get(re.search('src="(http[^"]+)', visitor.get(site).text)[1]).text
            wait_for(lambda: "Demo Plate 1" in visitor.get(site + "chat").text)
        with demo.client() as organiser:
            organiser.get("/admin/login/")
            log_in = {name.lower(): printed(demo.log, name)[0] for name in ("Username", "Password")}
            organiser.post(
                "/admin/login/", data=log_in | {"csrfmiddlewaretoken": organiser.cookies["csrftoken"]}
            )
            for label in ("Admin", "Dispute", "Webhook"):
                assert organiser.get(printed(demo.log, label)[0]).status_code == 200
        with demo.client(printed(demo.log, "Your token")[0]) as you:
            answer = you.post(url, json=json.loads(body))
            assert answer.status_code == 201
            view = url.removesuffix("moves/")
            assert wait_for(lambda: you.get(view).json()["you"]["legal_moves"])
            seq = you.get(view).json()["seq"]
        assert demo.stop(signal.SIGINT) == {"web": 0}

        demo.start(command="demo")
        for label in (
            "Play now",
            "Your token",
            "Password",
            "Admin",
            "Dispute",
            "Weekly",
            "Guest slip",
            "Webhook",
        ):
            first, second = printed(demo.log, label)
            assert first == second
        with demo.client(printed(demo.log, "Your token")[0]) as you:
            assert you.get(view).json()["seq"] >= seq
            *_, body, url = shlex.split(
                [line for line in demo.log.splitlines() if line.endswith("/moves/")][1]
            )
            assert you.post(url, json=json.loads(body)).status_code == 201
        demo.stop(signal.SIGINT)
        assert "Traceback" not in demo.log

        assert "No account" in demo.run("login_link", "guest").stderr


def test_the_link_to_your_seat_works_only_in_the_demo(db, client, settings):
    create_account(GUEST)
    assert client.get("/demo/", {"key": seat_key()}).status_code == 404
    assert client.get("/api/v1/me/").status_code == 401
    settings.DEMO = True
    assert client.get("/demo/", {"key": seat_key()}).status_code == 302
