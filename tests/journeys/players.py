"""Bots that play over real HTTP, each with its own token."""

import time
from random import Random

from games.engine.bots import sensible_move

PATIENCE_SECONDS = 600


class Players:
    def __init__(self, installation, names, organiser="olga"):
        printed = installation.command("adduser", organiser, "--organiser") + installation.command(
            "adduser", *names
        )
        self.tokens = dict(line.split() for line in printed.splitlines())
        self.http = installation.client()
        self.chance = Random(7)
        self.receipts = []

    def call(self, name, method, path, body=None, expect=(200, 201)):
        headers = {"Authorization": f"Bearer {self.tokens[name]}"}
        response = self.http.request(method, f"/api/v1/{path}", json=body, headers=headers)
        assert response.status_code in expect, response.text
        return response.json()

    def get(self, name, path):
        return self.call(name, "GET", path)

    def post(self, name, path, body=None):
        return self.call(name, "POST", path, body)

    def play_turns(self, name):
        """Makes every move that waits on `name`, and says whether there was one."""
        waiting = [game for game in self.get(name, "games/")["results"] if game["waiting_on_you"]]
        for game in waiting:
            view = self.get(name, f"games/{game['id']}/")
            while move := sensible_move(view, self.chance):
                answer = self.post(name, f"games/{game['id']}/moves/", move)
                self.receipts.append(answer["receipt"])
                view = answer["game"]
        return bool(waiting)

    def play_until(self, done, names):
        give_up_at = time.monotonic() + PATIENCE_SECONDS
        while not done():
            assert time.monotonic() < give_up_at, "play did not come to its end"
            if not sum(self.play_turns(name) for name in names):
                time.sleep(0.05)
