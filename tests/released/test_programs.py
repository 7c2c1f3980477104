"""A release's own client, bot and `verify`, against today's server and a later version's."""

import json
import subprocess
import sys

from tests.journeys.players import Players
from tests.released.story import ENTRANTS, EVERY_OPTION, Members
from tests.support.installation import Installation

PROGRAM = """
import json, sys
import tongist.client
from tongist.client import Client, IllegalMove, StaleView

url, token, source = sys.argv[1:]
assert tongist.client.__file__.startswith(source)
client = Client(url, token)
game = client.create_game(bots=1, max_rounds=1)["id"]
assert [listed["id"] for listed in client.games("waiting")] == [game]
receipt = client.move(game, {"type": "ready"})["receipt"]
assert next(notice for notice in client.notices() if notice.kind == "your_turn").data["game"] == game
for move, refusal in [({"card": "JOKER"}, IllegalMove), ({"card": "2H", "seq": 1}, StaleView)]:
    try:
        client.move(game, {"type": "play", **move})
    except refusal:
        continue
    sys.exit(f"{move} was accepted")
client.run_bot(lambda view: view["you"]["legal_moves"][0], until_idle=True)
assert client.view(game)["status"] == "finished"
assert list(client.follow(game)) == client.events(game)
print(json.dumps(receipt))
"""


def test_they_play_and_verify(released_source, source, tmp_path):
    (tmp_path / "player").mkdir()
    old = Installation(tmp_path / "player", PYTHONPATH=released_source)
    with Installation(tmp_path, PYTHONPATH=source, TONGIST_BOT_PACE=0) as server:
        club = Members(server, Players(server, ENTRANTS).tokens)
        server.start()
        pinned = "--public-key", club.get("olga", "keys/")["results"][0]["public_key"]

        def verified(route, *options):
            (old.folder / "file.json").write_text(json.dumps(club.get("olga", route)))
            return old.command("verify", "file.json", *pinned, *options)

        program = [sys.executable, "-c", PROGRAM, server.url, club.tokens["ann"], released_source]
        receipt = subprocess.check_output(
            program, env=old.environment, cwd=old.folder, text=True, timeout=120
        )
        record = f"games/{json.loads(receipt)['game']}/record/"
        assert "is in the record" in verified(record, "--receipt", receipt)

        game = club.post("ben", "games/", {"players": ["ben"], "bots": 3, "rules": EVERY_OPTION})["id"]
        old.command("bot", "--url", server.url, "--token", club.tokens["ben"], "--until-idle")
        assert "1 scored round" in verified(f"games/{game}/record/")

        stages = [{"format": "swiss", "rounds": 1, "advance": 2}, {"format": "knockout", "table_size": 2}]
        tournament = club.new_tournament("Cup", stages)
        entry = club.get("olga", f"tournaments/{tournament}/entries/")["results"][0]["id"]
        club.post(
            "olga", f"tournaments/{tournament}/penalties/", {"entry": entry, "points": 1, "reason": "Late."}
        )
        club.play_tournament_out(tournament)
        assert "2 results of 2" in verified(f"tournaments/{tournament}/bundle/")
        assert "Traceback" not in server.log
