"""Moves through the service on one thread, beside the `eventsourcing` library with its cache, on PostgreSQL.

Ours are real moves with idempotency keys, and the time of scoring their rounds is counted against them.
"""

from itertools import cycle

from tests.benchmarks import peer_library, sites
from tests.benchmarks.comparing import heading, medians, seconds_of, show

GAMES = 50
MOVES_A_ROUND = 750
ROUNDS = 7


def main():
    heading("Moves through the service, one thread, PostgreSQL")
    with sites.installation() as site:
        sites.join(site)
        from tests.benchmarks import scripts

        most_moves = MOVES_A_ROUND * (ROUNDS + 1) // GAMES
        games = cycle(scripts.new_scripts(scripts.new_players(GAMES), GAMES, most_moves))
        app = peer_library.application(site.environment["DATABASE_URL"], cached=True)
        tables = cycle([peer_library.new_table(app) for _ in range(GAMES)])

        def rate_of(move):
            return lambda: MOVES_A_ROUND / seconds_of(lambda: [move() for _ in range(MOVES_A_ROUND)])

        rates = medians(
            {
                "Tongist": rate_of(lambda: scripts.play(next(games))),
                "eventsourcing": rate_of(lambda: peer_library.play(app, next(tables))),
            },
            ROUNDS,
        )
        app.close()
    for name, value in rates.items():
        show(name, value, "moves/s")
    show("Tongist / eventsourcing", rates["Tongist"] / rates["eventsourcing"], "x", at_least=1)


if __name__ == "__main__":
    main()
