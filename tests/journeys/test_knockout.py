import json

from games.engine import chain
from games.engine.evolve import replay
from tests.journeys.players import Players

NAMES = [f"player{number:02}" for number in range(1, 14)]


def test_thirteen_players_play_a_knockout_to_its_champion(installation):
    players = Players(installation, NAMES)
    installation.start()
    stage = {"format": "knockout", "table_size": 4, "advance_per_table": 2}
    created = players.post(
        "olga", "tournaments/", {"name": "Winter Cup", "rules": {"max_rounds": 2}, "stages": [stage]}
    )
    path = f"tournaments/{created['id']}/"
    for name in NAMES:
        players.post(name, f"{path}entries/", {"player": name})
    assert players.post("olga", f"{path}start/")["status"] == "running"

    players.play_until(lambda: players.get("olga", path)["status"] == "finished", NAMES)

    tables = players.get("olga", f"{path}tables/")["results"]
    assert [(table["round"], len(table["players"])) for table in tables] == [
        *[(1, 3), (1, 3), (1, 3), (1, 4)],
        *[(2, 4), (2, 4)],
        (3, 4),
    ]
    hashes = set()
    for table in tables:
        (game,) = table["games"]
        stored = players.get("olga", f"games/{game}/")["seats"]
        events = players.get("olga", f"games/{game}/record/")["events"]
        hashes |= {(game, event["seq"], event.pop("hash")) for event in events}
        replayed = replay(chain.read_event(json.dumps(event)) for event in events)
        assert [(seat.score, seat.place) for seat in replayed.players] == [
            (seat["score"], seat["place"]) for seat in stored
        ]
        order = [seat["player"] for seat in sorted(stored, key=lambda seat: (seat["place"], seat["player"]))]
        next_round = {
            name for later in tables if later["round"] == table["round"] + 1 for name in later["players"]
        }
        assert next_round & set(order) == (set(order[:2]) if next_round else set())
    standings = players.get("olga", f"{path}standings/")["results"]
    assert [row["player"] for row in standings[:4]] == order
    assert [row["rank"] for row in standings] == list(range(1, 14))
    assert {(receipt["game"], receipt["seq"], receipt["hash"]) for receipt in players.receipts} <= hashes
    assert "Games replayed: 7. Mended: 0." in installation.command("rebuild_games")
    assert "Traceback" not in installation.log
