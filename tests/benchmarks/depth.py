"""A move at event 600 beside a move in a new game, through the service on PostgreSQL, warm and cold."""

from statistics import median

from tests.benchmarks import sites
from tests.benchmarks.comparing import heading, seconds_of, show

DEEP = 600
GAMES = 10
TIMED_MOVES = 25


def main():
    heading(f"A move at event {DEEP}")
    with sites.installation() as site:
        sites.join(site)
        from games.store import history
        from tests.benchmarks import scripts

        def games_at(seq, count):
            found = scripts.new_scripts(players, count, seq + 2 * TIMED_MOVES)
            for script in found:
                while scripts.play(script).state.seq < seq:
                    pass
            return found

        def milliseconds(before_each, young, old):
            """The two take turns move by move."""
            times = {"new": [], "deep": []}
            for _ in range(TIMED_MOVES):
                for pair in zip(young, old, strict=True):
                    for name, script in zip(times, pair, strict=True):
                        before_each()
                        times[name].append(seconds_of(lambda script=script: scripts.play(script)) * 1000)
            return map(median, times.values())

        players = scripts.new_players(4)
        deep_games = games_at(DEEP, GAMES)
        new, deep = milliseconds(lambda: None, games_at(6, GAMES), deep_games)
        cold_new, cold_deep = milliseconds(history.forget_all, games_at(6, GAMES), deep_games)
    show("in a new game", new, "ms")
    show(f"at event {DEEP}", deep, "ms")
    show(f"event {DEEP} / new game", deep / new, "x", at_most=1.2)
    show("in a new game, cold cache", cold_new, "ms")
    show(f"at event {DEEP}, cold cache", cold_deep, "ms")
    show(f"event {DEEP}, cold / warm", cold_deep / deep, "x")


if __name__ == "__main__":
    main()
