"""Runs tournaments over REST, as their organiser and players would."""

from games.models import Game
from tests.games.playing import move, ready
from tongist.accounts.models import User
from tongist.accounts.services import create_account

TOURNAMENTS = "/api/v1/tournaments/"
KNOCKOUT = {"format": "knockout", "table_size": 2}
SWISS = {"format": "swiss", "table_size": 2, "rounds": 3}


def account(name):
    return User.objects.named(name).first() or create_account(name)


def ok(response):
    assert response.status_code in (200, 201), response.content
    return response.json()


def refusal(response):
    """The field at fault if there is one, and otherwise the code."""
    assert 400 <= response.status_code < 500, response.content
    return response.json().get("field", response.json()["code"])


class Event:
    """Players are p01, p02 and so on, in seed order. Calls are the organiser's unless `by` names another."""

    def __init__(self, api, run_tasks, organiser, stages, entries, **settings):
        self.api, self.run_tasks, self.organiser = api, run_tasks, organiser
        created = ok(api(organiser).post(TOURNAMENTS, {"name": "Cup", "stages": stages, **settings}))
        self.id, self.league = created["id"], created["league"]
        self.path = f"{TOURNAMENTS}{self.id}/"
        for number in range(1, entries + 1):
            partner = {"partner": account(f"q{number:02}").username} if created["rules"].get("teams") else {}
            self.enter(f"p{number:02}", **partner)

    def client(self, by):
        """`by` is a username, or None for an anonymous visitor."""
        return self.api(by and account(by))

    def get(self, route="", by="organiser"):
        return self.client(by).get(self.path + route)

    def post(self, route, by="organiser", **body):
        return self.client(by).post(self.path + route, body)

    def patch(self, route="", by="organiser", **body):
        return self.client(by).patch(self.path + route, body)

    def do(self, route, **body):
        return ok(self.post(route, **body))

    def rows(self, route, by="organiser"):
        return ok(self.get(route, by))["results"]

    def enter(self, name, **body):
        return self.do("entries/", player=account(name).username, **body)

    def start(self):
        self.do("start/")
        return self

    @property
    def status(self):
        return ok(self.get())["status"]

    def entry_id(self, name):
        return next(entry["id"] for entry in self.rows("entries/") if entry["player"] == name)

    def entry(self, name):
        """The route of a player's entry."""
        return f"entries/{self.entry_id(name)}/"

    def round(self):
        """The route of the latest round."""
        return f"rounds/{self.rows('rounds/')[-1]['id']}/"

    def table_of(self, name):
        return [table for table in self.rows("tables/") if name in table["players"]][-1]

    def table(self, name):
        """The route of a player's latest table."""
        return f"tables/{self.table_of(name)['id']}/"

    def game_of(self, name):
        return Game.objects.get(id=self.table_of(name)["games"][-1])

    def seating(self, round_, stage=1):
        return [sorted(table["players"]) for table in self.rows(f"tables/?stage={stage}&round={round_}")]

    def points(self, query=""):
        """In the order of the standings."""
        return {row["player"]: row["points"] for row in self.rows(f"standings/{query}")}

    def deal(self, name):
        game = self.game_of(name)
        return ready(game, *(seat.player for seat in game.seats.filter(ready=False, forfeit="")))

    def type_result(self, *places, source="over_the_board", table=None, **body):
        """`places` are pairs of a player and a place."""
        results = [{"entry": self.entry_id(name), "place": place} for name, place in places]
        route = table or self.table(places[0][0])
        return self.post(route + "result/", source=source, results=results, **body)

    def open_games(self):
        return list(Game.objects.filter(host=self.id, ended_at=None))

    def play_games(self, strength=lambda name: -int(name[1:])):
        """Plays the games that are open now. The weakest resign first, so by default the best seed wins."""
        for game in self.open_games():
            resign_in_turn(game, strength)
        self.run_tasks()

    def play_to_the_end(self, **how):
        while self.open_games():
            self.play_games(**how)
        assert self.status == "finished"


def resign_in_turn(game, strength):
    seats = list(game.seats.filter(forfeit="").select_related("player"))
    ready(game, *(seat.player for seat in seats if not seat.ready))
    for seat in sorted(seats, key=lambda seat: strength(seat.player.username)):
        if move(game, seat.player, type="resign").state.is_over:
            return
