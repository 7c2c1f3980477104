"""Two players who never stop, so that moves are on their way whenever a fault strikes."""

import threading
from contextlib import suppress
from random import Random

from games.engine.bots import random_move
from tests.faults.traffic import HungUp
from tongist.client import TongistError

NAMES = ("ada", "ben")


class Regulars(threading.Thread):
    """Their friendly games have no clock, and their moves no `seq`: only its key keeps one from repeating."""

    def __init__(self, clients, pause, seed=0):
        super().__init__(daemon=True)
        self.seats, self.pause, self.chance = [clients[name] for name in NAMES], pause, Random(seed)
        self.games, self.leaving = [], threading.Event()

    def run(self):
        with suppress(HungUp):
            while not self.leaving.is_set():
                # The traffic has noted whatever went wrong, and the checks judge it.
                with suppress(TongistError):
                    self._play_a_game()
                self.leaving.wait(self.pause)

    def leave(self):
        self.leaving.set()
        self.join()

    def _play_a_game(self):
        """They do not stay for the score, which needs a worker."""
        game = self.seats[0].create_game(NAMES, max_rounds=1)["id"]
        self.games.append(game)
        for client in self.seats:
            view = client.move(game, {"type": "ready"})["game"]
        while view["status"] == "playing" and not self.leaving.wait(self.pause):
            client = self.seats[view["turn"]]
            if view["you"]["seat"] != view["turn"]:
                view = client.view(game)
            view = client.move(game, random_move(view, self.chance))["game"]
        if view["status"] == "playing":
            self.seats[0].move(game, {"type": "resign"})
