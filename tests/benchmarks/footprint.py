"""What an idle embedded server uses, and how long `verify` takes from its start to its verdict."""

import json
import time
from statistics import median

import psutil

from tests.benchmarks import sites
from tests.benchmarks.comparing import heading, seconds_of, show

IDLE_SECONDS = 20
VERIFICATIONS = 7


def main():
    heading("An idle embedded server, and verify")
    with sites.installation(embedded=True) as site:
        sites.join(site)
        from games.engine.rules import Rules
        from tests.benchmarks import scripts

        [script] = scripts.new_scripts(scripts.new_players(4), 1, 10_000, Rules(target_score=1000))
        while script.steps:
            scripts.play(script)
        with site.start().client() as client:
            record = client.get(f"/api/v1/games/{script.game}/record/").raise_for_status().json()
            client.get("/").raise_for_status()
        time.sleep(3)
        busy = psutil.Process(site.processes["web"].popen.pid).cpu_percent(IDLE_SECONDS)
        show("idle", busy, "% core", at_most=3)
        show("idle", sites.resident_mib(site.processes["web"]), "MiB", at_most=150)
        (site.folder / "record.json").write_text(json.dumps(record))
        times = [seconds_of(lambda: site.command("verify", "record.json")) for _ in range(VERIFICATIONS)]
        show(f"verify, a game of {len(record['events'])} events", median(times), "s", at_most=1)


if __name__ == "__main__":
    main()
