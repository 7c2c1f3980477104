from datetime import timedelta
from email.utils import parsedate_to_datetime

import pytest

from tests.support.installation import Installation
from tests.support.travel import Travel

CLOCKS = """
import datetime, time
print(time.time(), datetime.datetime.now(datetime.UTC).timestamp(), flush=True)
"""


def test_a_running_server_and_later_commands_jump_together(tmp_path):
    with Installation(tmp_path) as installation:
        travel = Travel(installation)
        web = installation.start().processes["web"]

        def server_agrees():
            with installation.client() as client:
                date = parsedate_to_datetime(client.get("/healthz").headers["Date"])
            return abs(date - travel.now()) < timedelta(minutes=5)

        for weeks in (3, -5):
            travel.jump(weeks=weeks)
            web.wait_until(server_agrees, "the server's clock")
        assert travel.offset == timedelta(weeks=-2)
        readings = installation.command("shell", "-v", 0, "-c", CLOCKS).split()
        assert list(map(float, readings)) == pytest.approx([travel.now().timestamp()] * 2, abs=300)
