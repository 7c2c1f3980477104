"""Two players who never stop, so that moves are on their way whenever a fault strikes."""

import logging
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
                try:
                    self._play_a_game()
                except TongistError as error:
                    logging.warning("The regulars start again: %s", error)  # The checks judge it.
                self.leaving.wait(self.pause)

    def leave(self):
        self.leaving.set()
        self.join()

    def concede_ties(self):
        """A tied game is dealt again after they have left it."""
        for game in self.seats[0].games("playing"):
            if game["id"] in self.games:
                self.seats[0].move(game["id"], {"type": "resign"})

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
