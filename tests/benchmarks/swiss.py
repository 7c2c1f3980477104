"""A Swiss of 1,024 bots and five rounds, one deal a game, played over HTTP to its end and then audited.

Each bot does what the Python client's does: it listens to its account's stream, fetches the game and moves.
"""

import asyncio
import time
from random import Random

import msgspec
import uvloop
from django.db import connection

from games.engine.bots import sensible_move
from tests.benchmarks import sites
from tests.benchmarks.comparing import heading, seconds_of, show
from tests.benchmarks.load import REQUESTS_A_CONNECTION, Connection, Stream, move_request, request

PLAYERS = 1024
ROUNDS = 5
CLIENTS = 16
PATIENCE_SECONDS = 1800
KEEP_ALIVE_SECONDS = 2  # Well within the server's.


class Bots:
    def __init__(self, port):
        self.port, self.calls, self.moves, self.random = port, asyncio.Queue(), 0, Random(1)

    async def listen(self, token):
        def on_frame(event, data):
            if event in ("table_ready", "your_turn"):
                self.calls.put_nowait((token, data["game"]))

        return await Stream.open(self.port, "me/stream/", token, on_frame)

    async def answer_calls(self):
        while True:
            call, connection = await self.calls.get(), await Connection.to(self.port)
            for left in reversed(range(REQUESTS_A_CONNECTION)):
                await self._play_while_awaited(connection, *call)
                try:
                    call = left and await asyncio.wait_for(self.calls.get(), KEEP_ALIVE_SECONDS)
                except TimeoutError:
                    break
            connection.transport.close()

    async def _play_while_awaited(self, connection, token, game):
        status, body = await connection.ask(request(f"games/{game}/", token))
        assert status == 200, body
        view = msgspec.json.decode(body)
        while move := sensible_move(view, self.random):
            seq = {} if move["type"] == "ready" else {"seq": view["seq"]}
            status, body = await connection.ask(move_request(game, token, move | seq))
            if status == 409:  # A second call for the same turn got there first.
                return
            assert status == 201, body
            view, self.moves = msgspec.json.decode(body)["game"], self.moves + 1


async def play(site, tokens, organiser, tournament):
    """The moves, the seconds, and the server's peak memory in each round."""
    from tournaments.services.lifecycle import running

    def progress():
        tournament.refresh_from_db()
        return tournament.ended_at, tournament.stages.get().seated_rounds.count()

    bots, peaks = Bots(site.port), {}
    streams = [await bots.listen(token) for token in tokens]
    start = time.perf_counter()
    async with asyncio.timeout(PATIENCE_SECONDS), asyncio.TaskGroup() as group:
        clients = [group.create_task(bots.answer_calls()) for _ in range(CLIENTS)]
        await asyncio.to_thread(running.start, organiser, tournament)
        ended = None
        while not ended:
            await asyncio.sleep(1)
            ended, round_ = await asyncio.to_thread(progress)
            memory = sum(
                sites.resident_mib(process, with_children=True) for process in site.processes.values()
            )
            peaks[round_] = max(memory, peaks.get(round_, 0))
        for client in clients:
            client.cancel()
    for stream in streams:
        stream.transport.close()
    return bots.moves, time.perf_counter() - start, peaks


def gaps_between_rounds(tournament):
    """From a round's last card to the creation of the next round's games."""
    from games.engine.chain import read_event
    from games.models import Event
    from tournaments.models import TableGame

    for number in range(1, ROUNDS):
        games = TableGame.objects.filter(table__tournament=tournament)
        played = games.filter(table__round__number=number).values("game")
        cards = Event.objects.filter(game__in=played, text__contains="card_played")
        last_move = max(read_event(text)[1] for text in cards.values_list("text", flat=True))
        seated = games.filter(table__round__number=number + 1).values_list("game__created_at", flat=True)
        yield (max(seated) - last_move).total_seconds()


def bytes_stored():
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_database_size(current_database())")
        return cursor.fetchone()[0]


def main():
    heading(f"A Swiss of {PLAYERS:,} bots, PostgreSQL and Redis, 2 web workers")
    with sites.installation() as site:
        sites.join(site)
        from games.models import Event
        from tests.benchmarks import fields, scripts

        tokens = scripts.new_players(PLAYERS)
        rules = {"max_rounds": 1, "turn_seconds": 600}
        organiser, tournament = fields.new_swiss(list(tokens), ROUNDS, rules=rules)
        site.start("--workers", 2)
        bytes_before = bytes_stored()
        moves, seconds, peaks = uvloop.run(play(site, tokens.values(), organiser, tournament))
        assert (tournament.status, len(peaks)) == ("finished", ROUNDS)
        assert moves == Event.objects.exclude(request_key="").count()
        show("moves", moves)
        show("wall time", seconds, "s")
        show("last move to the next seating, longest", max(gaps_between_rounds(tournament)), "s", at_most=3)
        show(
            "stored for each move, with indexes and all other rows",
            (bytes_stored() - bytes_before) // moves,
            "bytes",
        )
        for round_, memory in peaks.items():
            show(f"peak memory of web, worker and scheduler, round {round_}", memory, "MiB")
        site.stop()
        audit = seconds_of(lambda: site.command("audit", patience=PATIENCE_SECONDS))
        show("audit, which found no fault", audit, "s")


if __name__ == "__main__":
    main()
