import json
import re
import shlex
import signal
import time

from tests.support.installation import Installation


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
        with demo.client(printed(demo.log, "Your token")[0]) as you:
            answer = you.post(url, json=json.loads(body))
            assert answer.status_code == 201
            view = url.removesuffix("moves/")
            assert wait_for(lambda: you.get(view).json()["you"]["legal_moves"])
            seq = you.get(view).json()["seq"]
        assert demo.stop(signal.SIGINT) == {"web": 0}

        demo.start(command="demo")
        for label in ("Your token", "Password", "Admin", "Dispute"):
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

        assert "No account" in demo.run("login_link", "you").stderr
