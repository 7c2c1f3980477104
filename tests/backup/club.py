"""A club's evening on a real server, and what must hold of it after a restore or a move."""

import copy
import json
import shutil
import threading
from contextlib import contextmanager

from games.engine.bots import sensible_move
from tests.journeys.players import Players
from tests.support.installation import Installation
from tests.support.processes import wait_until

ENTRANTS = ["ann", "ben", "cat", "dan"]
FRIENDS = ["eve", "fay"]
RULES = {"max_rounds": 1}
OVER = ("finished", "aborted")


class Club(Players):
    def __init__(self, installation):
        super().__init__(installation, ENTRANTS + FRIENDS)

    def begin_the_evening(self):
        """Leaves two friendlies and two semi-finals. One of each is over, and the other is in play."""
        self.keys = self.get("olga", "keys/")["results"]
        self.sign_up_in_a_browser()
        self.finished = self.friendly()
        self.play_out(self.finished)
        stage = {"format": "knockout", "table_size": 2, "advance_per_table": 1}
        cup = self.post("olga", "tournaments/", {"name": "Cüp 🂡", "rules": RULES, "stages": [stage]})
        self.cup = f"tournaments/{cup['id']}/"
        for name in ENTRANTS:
            self.post(name, f"{self.cup}entries/", {"player": name})
        self.post("olga", f"{self.cup}start/")
        self.won_semi_final, self.open_semi_final = (table["games"][0] for table in self.tables())
        self.play_out(self.won_semi_final)
        wait_until(lambda: self.tables()[0]["status"] == "finished", "the first result")
        self.open_friendly = self.friendly()
        for game in (self.open_semi_final, self.open_friendly):
            for _ in range(4):
                assert self.move(game)
        self.records = {game: self.record(game) for game in (self.finished, self.won_semi_final)}

    def sign_up_in_a_browser(self):
        """Its sealed answer is a column of bytes."""
        token = self.http.get("/signup/").cookies["csrftoken"]
        form = {"csrfmiddlewaretoken": token, "username": "gus", "password": "seven of hearts"}
        assert self.http.post("/signup/", data=form).status_code == 302
        self.http.cookies.clear()

    def at(self, installation):
        """The same people, with the same tokens, at another server."""
        club = copy.copy(self)
        club.http, club.receipts = installation.client(), list(self.receipts)
        return club

    def friendly(self, **rules):
        return self.post("eve", "games/", {"players": FRIENDS, "rules": RULES | rules})["id"]

    def tables(self):
        return self.get("olga", f"{self.cup}tables/")["results"]

    def view(self, game):
        return self.get("olga", f"games/{game}/")

    def record(self, game):
        return self.get("olga", f"games/{game}/record/")

    def move(self, game):
        """Makes one move, if there is one to make."""
        for seat in self.view(game)["seats"]:
            if move := sensible_move(self.get(seat["player"], f"games/{game}/"), self.chance):
                self.receipts.append(self.post(seat["player"], f"games/{game}/moves/", move)["receipt"])
                return True
        return False

    def play_out(self, game):
        while self.view(game)["status"] not in OVER:
            self.move(game)

    def finish_the_cup(self):
        self.play_until(lambda: self.get("olga", self.cup)["status"] == "finished", ENTRANTS)

    @contextmanager
    def playing_meanwhile(self):
        """A long friendly is played throughout the block. Any refused move fails the test."""
        self.busy = self.friendly(max_rounds=50, target_score=1000)
        stop, failures = threading.Event(), []

        def play():
            try:
                while not stop.wait(0.1):
                    self.move(self.busy)
            except Exception as error:
                failures.append(error)

        self.move(self.busy)
        self.receipts_before = list(self.receipts)
        thread = threading.Thread(target=play)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()
        assert not failures
        assert len(self.receipts) > len(self.receipts_before)


def copy_of(installation, folder, **variables):
    """Another installation, with a copy of a stopped one's data folder."""
    folder.mkdir(exist_ok=True)
    shutil.copytree(installation.data_dir, folder / "data")
    return Installation(folder, **variables)


def check_it_carries_on(club, installation):
    """After a move or an upgrade, which lose nothing: the same games are played to their end."""
    installation.start()
    club = club.at(installation)
    _check_keys_and_records(club)
    club.play_out(club.open_friendly)
    club.finish_the_cup()
    assert [len(table["games"]) for table in club.tables()] == [1, 1, 1]
    assert {club.view(game)["status"] for game in (club.open_friendly, club.open_semi_final)} == {"finished"}
    _check_receipts(club, club.receipts, [club.open_friendly, club.open_semi_final])
    _check_audit(installation)


def check_it_is_replayed(club, installation):
    """After a restore of what was copied inside `playing_meanwhile`."""
    installation.start()
    club = club.at(installation)
    _check_keys_and_records(club)
    unfinished = [club.open_friendly, club.open_semi_final, club.busy]
    _check_receipts(club, club.receipts_before, unfinished)
    for game in unfinished:
        last = club.record(game)["events"][-1]
        assert (last["type"], last["data"]["reason"]) == ("game_aborted", "restored")
        assert club.view(game)["void"]

    won, replayed = club.tables()
    assert won["games"] == [club.won_semi_final]
    friendlies = [game["id"] for game in club.get("eve", "games/?status=waiting")["results"]]
    old, new = (
        [club.view(game) for game in some] for some in (unfinished, [*friendlies, replayed["games"][-1]])
    )
    assert sorted(map(_players_and_rules, new)) == sorted(map(_players_and_rules, old))
    assert len({view["commitment"] for view in old + new}) == 6

    club.finish_the_cup()
    final = club.tables()[-1]
    deciders = [club.view(game) for game in (club.won_semi_final, replayed["games"][-1])]
    winners = {seat["player"] for view in deciders for seat in view["seats"] if seat["place"] == 1}
    assert len(final["players"]) == 2
    assert set(final["players"]) <= winners
    bundle = installation.folder / "bundle.json"
    bundle.write_text(json.dumps(club.get("olga", f"{club.cup}bundle/")))
    installation.command("verify", bundle, "--public-key", club.keys[0]["public_key"])
    _check_audit(installation)


def _players_and_rules(view):
    return [seat["player"] for seat in view["seats"]], json.dumps(view["rules"])


def _check_keys_and_records(club):
    assert club.get("olga", "keys/")["results"] == club.keys
    assert {game: club.record(game) for game in club.records} == club.records


def _check_receipts(club, receipts, games):
    kept = {(game, event["seq"], event["hash"]) for game in games for event in club.record(game)["events"]}
    given = {(one["game"], one["seq"], one["hash"]) for one in receipts if one["game"] in games}
    assert given
    assert given <= kept


def _check_audit(installation):
    assert "No faults found." in installation.command("audit")
    assert "Traceback" not in installation.log
