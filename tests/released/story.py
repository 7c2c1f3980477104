"""The club whose data is kept of a release. It uses only commands and REST, so any commit can play it."""

from random import Random

from tests.backup.club import OVER, Club
from tests.journeys.players import Players
from tests.support.processes import wait_until

ENTRANTS = ["ann", "ben", "cat", "dan"]
# Time given back changes a game, so the one with a clock is played by people whose answers are not kept.
CLOCKED = ["eve", "fay"]
UNTIMED = {"max_rounds": 1, "turn_seconds": None}
EVERY_OPTION = UNTIMED | {
    "target_score": 500,
    "decks": 2,
    "jokers": 3,
    "power_cards": ["POISON", "REVERSE", "WARD"],
    "tokens": 8,
    "teams": True,
    "max_timeouts": 2,
    "swap_discard": "top",
    "tongist_bonus": 40,
}


class Members(Club):
    """The club's people, at any server that has their data."""

    def __init__(self, installation, tokens, receipts=()):
        self.tokens, self.receipts = tokens, list(receipts)
        self.http, self.chance = installation.client(), Random(7)

    def tables_of(self, tournament):
        return self.get("olga", f"tournaments/{tournament}/tables/")["results"]

    def status_of(self, tournament):
        return self.get("olga", f"tournaments/{tournament}/")["status"]

    def play_tournament_out(self, tournament):
        def finished():
            for table in self.tables_of(tournament):
                for game in table["games"]:
                    self.play_out(game)
            return self.status_of(tournament) == "finished"

        wait_until(finished, "the tournament to finish", timeout=600)

    def begin_game(self, game):
        for _ in range(len(self.view(game)["seats"]) + 3):
            assert self.move(game)
        assert self.view(game)["status"] not in OVER
        return game

    def new_game(self, players, rules):
        return self.post(players[0], "games/", {"players": players, "rules": rules})["id"]

    def new_tournament(self, name, stages, **settings):
        body = {"name": name, "stages": stages, "rules": UNTIMED, **settings}
        tournament = self.post("olga", "tournaments/", body)["id"]
        for player in ENTRANTS:
            self.post(player, f"tournaments/{tournament}/entries/", {"player": player})
        self.post("olga", f"tournaments/{tournament}/start/")
        return tournament


def play(installation):
    """Starts the server, and leaves it at rest. Returns what a test must know to carry on."""
    tokens = Players(installation, ENTRANTS + CLOCKED).tokens
    installation.command("rotate_key")
    club = Members(installation.start(), tokens)
    login = {"username": "gus", "password": "hearts were led"}
    club.http.post("/api/v1/signup/", json=login).raise_for_status()
    league = club.post("olga", "leagues/", {"name": "Café Ø", "time_zone": "Europe/Oslo", "is_public": True})
    league = league["id"]
    club.post("olga", f"leagues/{league}/staff/", {"account": "dan", "role": "auditor"})
    season = club.post(
        "olga", f"leagues/{league}/seasons/", {"name": "Spring", "divisions": ["Top", "Second"]}
    )
    division = season["divisions"][0]["id"]
    finished = _finished_tournament(club, division)
    running, semi_final = _running_tournament(club, division)
    friendly = club.new_game(ENTRANTS, EVERY_OPTION)
    club.play_out(friendly)
    in_play = [semi_final, club.begin_game(club.new_game(ENTRANTS[:3], UNTIMED))]
    clocked = club.begin_game(club.new_game(CLOCKED, UNTIMED | {"turn_seconds": 3600}))
    # Two seats in each of the finished tournament's three games, and in one semi-final.
    wait_until(
        lambda: sum(row["games"] for row in club.get("olga", f"leagues/{league}/ratings/")["results"]) == 8,
        "the ratings",
    )
    return {
        "tokens": tokens,
        "login": login,
        "receipts": list({receipt["game"]: receipt for receipt in club.receipts}.values()),
        "league": league,
        "season": season["id"],
        "division": division,
        "finished": finished,
        "running": running,
        "friendly": friendly,
        "in_play": in_play,
        "clocked": clocked,
    }


def _finished_tournament(club, division):
    """A Swiss round and a final, with a penalty, a dispute and its ruling."""
    stages = [
        {"format": "swiss", "table_size": 2, "rounds": 1, "advance": 2},
        {"format": "knockout", "table_size": 2},
    ]
    tournament = club.new_tournament("Cüp 🂡", stages, division=division, place_points=[2.5, 0])
    route = f"tournaments/{tournament}/"
    club.post("olga", f"{route}announcements/", {"subject": "Welcome", "text": "Tea is at <eight>."})
    table = club.tables_of(tournament)[0]
    game, player = table["games"][0], table["players"][0]
    club.play_out(game)
    dispute = club.post(player, f"games/{game}/disputes/", {"reason": "My trick was miscounted.", "round": 1})
    club.post("olga", f"disputes/{dispute['id']}/comment/", {"text": "I will look."})
    ruling = {
        "kind": "adjust_score",
        "seat": 0,
        "points": 300,
        "reason": "So it was.",
        "dispute": dispute["id"],
    }
    club.post("olga", f"games/{game}/rulings/", ruling)
    entry = club.get("olga", f"{route}entries/")["results"][-1]["id"]
    club.post("olga", f"{route}penalties/", {"entry": entry, "points": 0.25, "reason": "Late."})
    club.play_tournament_out(tournament)
    return tournament


def _running_tournament(club, division):
    """One semi-final is over, and the other is in play."""
    tournament = club.new_tournament("Shield", [{"format": "knockout", "table_size": 2}], division=division)
    won, open_ = (table["games"][0] for table in club.tables_of(tournament))
    club.play_out(won)
    wait_until(lambda: club.tables_of(tournament)[0]["status"] == "finished", "the first result")
    return tournament, club.begin_game(open_)
