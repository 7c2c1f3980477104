"""A move, the sweeps and "my games" with 2 million events stored, beside 200,000, on PostgreSQL.

The bulk is copies of one finished game among the same players, who so have ten times the games too.
"""

from itertools import cycle
from statistics import median

from django.db import connection
from django.test import Client

from tests.benchmarks import sites
from tests.benchmarks.comparing import heading, seconds_of, show, turn_about

SIZES = (200_000, 2_000_000)
PLAYERS = 20
OPEN_GAMES = 50
REPEATS = 30
ROUNDS = 9

COPY = """
    CREATE TEMPORARY TABLE copies AS SELECT gen_random_uuid() AS copy, n FROM generate_series(1, %(count)s) n;
    INSERT INTO games_game SELECT (jsonb_populate_record(game, jsonb_build_object('id', copy))).*
        FROM copies, games_game game WHERE id = %(game)s;
    INSERT INTO games_event (game_id, seq, text, hash, request_key, request_digest, receipt_signature)
        SELECT copy, seq, text, hash, request_key, request_digest, receipt_signature
        FROM copies, games_event WHERE game_id = %(game)s ORDER BY n, seq;
    INSERT INTO games_seat (game_id, number, player_id, ready, score, tricks, forfeit, place, ended_at)
        SELECT copy, number, (%(players)s::uuid[])[(n * 4 + number) %% %(many)s + 1], ready, score, tricks,
            forfeit, place, ended_at - n * interval '1 minute'
        FROM copies, games_seat WHERE game_id = %(game)s;
"""


def use(database):
    connection.close()
    connection.settings_dict["NAME"] = database


def fill(events):
    """Returns the work to time."""
    from games import tasks as game_tasks
    from games.engine.rules import Rules
    from games.models import Event
    from tests.benchmarks import scripts
    from tournaments import tasks as tournament_tasks

    tokens = scripts.new_players(PLAYERS)
    [original] = scripts.new_scripts(tokens, 1, 10_000, Rules(target_score=2000, max_rounds=4))
    while original.steps:
        scripts.play(original)
    players = [player.id for player in tokens]
    count = events // Event.objects.count()
    with connection.cursor() as cursor:
        cursor.execute(COPY, {"count": count, "game": original.game, "players": players, "many": PLAYERS})
    games = cycle(scripts.new_scripts(tokens, OPEN_GAMES, most_moves=50))
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")  # As autovacuum would have, long before.
        cursor.execute("CHECKPOINT")
    assert Event.objects.count() >= events
    client = Client(headers={"Authorization": f"Bearer {next(iter(tokens.values()))}", "Host": "localhost"})

    def my_games():
        assert len(client.get("/api/v1/games/").json()["results"]) == 100

    def sweeps():
        for task in (game_tasks.sweep, tournament_tasks.sweep, tournament_tasks.sweep_ratings):
            task()

    return {"a move": lambda: scripts.play(next(games)), "the sweeps": sweeps, '"my games"': my_games}


def main():
    heading("Two million events stored, beside 200,000")
    with sites.installation() as site:
        sites.join(site)
        empty, contenders = connection.settings_dict["NAME"], {}
        for events in SIZES:
            use(empty)
            with connection.cursor() as cursor:
                cursor.execute(f"CREATE DATABASE with_{events} TEMPLATE {empty}")
            use(f"with_{events}")

            def time_each(events=events, works=fill(events)):  # noqa: B008
                use(f"with_{events}")
                return {
                    name: median(seconds_of(work) for _ in range(REPEATS)) * 1000
                    for name, work in works.items()
                }

            contenders[events] = time_each
        results = turn_about(contenders, ROUNDS)
    for name in results[SIZES[0]][0]:
        small, large = (median(times[name] for times in results[events]) for events in SIZES)
        show(f"{name}, {SIZES[0]:,}", small, "ms")
        show(f"{name}, {SIZES[1]:,}", large, "ms")
        show(f"{name}, ratio", large / small, "x", at_most=1.2)


if __name__ == "__main__":
    main()
