"""Rebuilds games from PostgreSQL with no cache, beside the `eventsourcing` library on histories as long.

Ours reads the game's row and its events, checks the whole hash chain, and applies the rules' effects.
"""

from tests.benchmarks import peer_library, sites
from tests.benchmarks.comparing import heading, medians, rate, show

GAMES = 10
MOVES = 500


def main():
    heading("Rebuilding games from PostgreSQL")
    with sites.installation() as site:
        sites.join(site)
        from games import access
        from games.models import Game
        from games.store import history
        from tests.benchmarks import scripts

        for script in scripts.new_scripts(scripts.new_players(4), GAMES, MOVES):
            while script.steps:
                scripts.play(script)
        lengths = dict(Game.objects.values_list("id", "seq"))
        app = peer_library.application(site.environment["DATABASE_URL"], cached=False)
        tables = [peer_library.new_table(app, events - 1) for events in lengths.values()]

        def ours():
            history.forget_all()
            return sum(history.state_of(access.watched_game(None, game)).seq for game in lengths)

        def theirs():
            return sum(app.repository.get(table).version for table in tables)

        assert ours() == theirs() == sum(lengths.values())
        rates = medians({"Tongist": lambda: rate(ours, 0.5), "eventsourcing": lambda: rate(theirs, 0.5)}, 9)
        app.close()
    show("events in a game", sum(lengths.values()) // GAMES)
    for name, value in rates.items():
        show(name, value, "events/s")
    show("Tongist / eventsourcing", rates["Tongist"] / rates["eventsourcing"], "x", at_least=10)


if __name__ == "__main__":
    main()
