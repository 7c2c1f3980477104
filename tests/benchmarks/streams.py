"""Two thousand open streams on one web process, while moves flow to their games.

Delay runs from the time in the event, which is read before its commit, to the frame's arrival at a client.
"""

import asyncio
import gc
import time
from collections import deque
from datetime import datetime

import uvloop

from tests.benchmarks import sites
from tests.benchmarks.comparing import heading, percentile, show
from tests.benchmarks.load import Connection, Stream, move_request

GAMES = 400  # Each is followed by its four players and a spectator.
MOVES_A_SECOND = 100
SECONDS = 30
CLIENTS = 16


async def measure(site, tokens, games, tables):
    delays, streams, last_seen = [], [], {}

    async def follow(game, token):
        def on_frame(_, event):
            delays.append(time.time() - datetime.fromisoformat(event["at"]).timestamp())
            last_seen[game, token] = event["seq"]

        streams.append(await Stream.open(site.port, f"games/{game}/stream/?after=1", token, on_frame))

    for game, players in tables.items():
        await asyncio.gather(*(follow(game, token) for token in [*map(tokens.get, players), None]))
    heads, start = {}, time.monotonic() + 1

    async def client(first):
        connection = await Connection.to(site.port)
        for number in range(first, MOVES_A_SECOND * SECONDS, CLIENTS):
            await asyncio.sleep(start + number / MOVES_A_SECOND - time.monotonic())
            script = games[0]
            games.rotate()
            step = script.steps.popleft()
            status, body = await connection.ask(move_request(script.game, tokens[step.player], step.body))
            assert status == 201, body
            heads[script.game] = int(body.rpartition(b'"seq":')[2].partition(b",")[0])

    await asyncio.gather(*map(client, range(CLIENTS)))
    rate = MOVES_A_SECOND * SECONDS / (time.monotonic() - start)
    await asyncio.sleep(1)
    assert len(last_seen) == len(streams)
    assert all(seq == heads[game] for (game, _), seq in last_seen.items()), "A stream fell behind."
    show("open streams", len(streams))
    show("moves", rate, "a second")
    show("frames delivered", len(delays))
    show("delay, median", percentile(delays, 50) * 1000, "ms")
    show("delay, p99", percentile(delays, 99) * 1000, "ms", at_most=100)
    show("the web process's memory", sites.resident_mib(site.processes["web"]), "MiB", at_most=200)


def main():
    heading("Streams on one web process, PostgreSQL and Redis")
    with sites.installation() as site:
        sites.join(site)
        from tests.benchmarks import scripts

        tokens = scripts.new_players(GAMES * scripts.SEATS)
        games = deque(scripts.new_scripts(tokens, GAMES, most_moves=20))
        tables = {script.game: {step.player for step in script.steps} for script in games}
        site.start()
        gc.freeze()  # A pause of this process would be counted as the server's.
        uvloop.run(measure(site, tokens, games, tables))


if __name__ == "__main__":
    main()
