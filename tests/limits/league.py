"""A league in mid-season, with a real id for every route, so that bad input gets past the 404s."""

from contextlib import contextmanager

from django.db import transaction

from tests.tournaments.events import SWISS, Event, account, ok
from tongist.accounts.services import issue_token

API = "/api/v1/"


@contextmanager
def undone():
    """Whatever a request does, even erasing its account, the next one finds the league as it was."""
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


class League:
    def __init__(self, api, run_tasks, organiser):
        def event(**settings):
            return Event(api, run_tasks, organiser, [SWISS], 4, **settings)

        staff = api(organiser)
        running = event().start()
        self.open = event(league=running.league)
        self.draft = event(league=running.league, draft_rounds=True).start()
        finished = running.game_of("p01").id
        running.play_games()
        running.deal("p01")
        game, player = running.game_of("p01"), account("p01")
        league = f"{API}leagues/{running.league}/"
        season = ok(staff.post(league + "seasons/", {"name": "Spring", "divisions": ["First", "Second"]}))
        division = season["divisions"][0]["id"]
        joined = staff.post(f"{API}divisions/{division}/members/", {"players": ["p01", "p02"]})
        assert joined.status_code == 204
        role = ok(staff.post(league + "staff/", {"account": account("rex").username, "role": "referee"}))
        dispute = ok(api(player).post(f"{API}games/{game.id}/disputes/", {"reason": "A slow table"}))
        typed = event(league=running.league, over_the_board=True).start()
        ok(typed.type_result(*zip(typed.table_of("p01")["players"], (1, 2), strict=True)))
        typed_dispute = ok(typed.post(typed.table("p01") + "disputes/", "p01", reason="A wrong sum"))
        club = event(league=running.league, over_the_board=True, self_report=True).start()
        sides = zip(club.table_of("p01")["entries"], (210, 40), strict=True)
        results = [{"entry": side["entry"], "score": score} for side, score in sides]
        ok(club.post(club.table("p01") + "report/", "p01", results=results))
        self._club_ids = {"tournament": club.id, "table": club.table_of("p01")["id"]}
        entry, rival = (running.entry_id(name) for name in ("p01", "p02"))
        penalty = running.do("penalties/", entry=entry, points=1, reason="Late")
        agreed = {"scheduling": "agreed", "days_between_rounds": 7, "first_round_at": "2099-01-01T00:00"}
        weekly = event(league=running.league, **agreed).start()
        proposal = ok(weekly.post(weekly.table("p01") + "proposals/", "p01", starts_at="2099-01-02T20:00"))
        token, organisers = issue_token(organiser)

        self.organiser, self.player, self.finished_game = organiser, player, str(finished)
        self.tokens = {organiser: organisers, player: issue_token(player)[1]}
        self.ids = {
            "league": running.league,
            "season": season["id"],
            "division": division,
            "tournament": running.id,
            "game": str(game.id),
            "dispute": dispute["id"],
            "result-dispute": typed_dispute["id"],
            "token": str(token.id),
            "staff": role["id"],
            "entry": entry,
            "first": entry,
            "second": rival,
            "absent": rival,
            "report": entry,
            "penalty": penalty["id"],
            "pair": running.do("apart/", first=entry, second=rival)["id"],
            "round": running.rows("rounds/")[-1]["id"],
            "table": running.table_of("p01")["id"],
            "player": str(player.id),
            "user": str(player.id),
        }
        webhook = ok(staff.post(league + "webhooks/", {"url": "https://hooks.invalid/"}))["id"]
        self.ids |= {
            "webhook": webhook,
            "delivery": staff.post(f"{league}webhooks/{webhook}/test/").json()["id"],
        }
        self.ids["proposal"] = proposal["id"]
        self._weekly_ids = {"tournament": weekly.id, "table": weekly.table_of("p01")["id"]}
        self._draft_ids = {
            "tournament": self.draft.id,
            "round": self.draft.rows("rounds/")[-1]["id"],
            "first": self.draft.entry_id("p01"),
            "second": self.draft.entry_id("p02"),
        }

    def ids_for(self, route):
        """The ids, by kind, on which this route has work to do. `id` is of the route's first kind."""
        last = route.rstrip("/").rpartition("/")[2]
        ids = self.ids | {"destination": self.ids["division"]}
        if last in ("swap", "publish", "reseat"):
            ids |= self._draft_ids
        elif last in ("start", "bots", "entries", "enter", "roster", "import") or "roster/" in route:
            ids["tournament"] = self.open.id
        elif last in ("notes", "time", "offers") or "proposals/" in route:
            ids |= self._weekly_ids
        elif last == "report":
            ids |= self._club_ids
        elif last in ("record", "review") or "replay" in route:
            ids["game"] = self.finished_game
        kind = route.removeprefix(API).removeprefix("/admin/tournaments/").strip("/").partition("/")[0]
        return ids | {"id": ids.get(kind.removesuffix("s"), ids["tournament"])}

    def caller_of(self, route):
        plays = route.startswith((f"{API}games/", "/games/")) and "rulings" not in route
        plays = plays or "proposals/" in route
        return self.player if plays or route.startswith("/tournaments/") else self.organiser

    def headers_for(self, route):
        return {"Authorization": f"Bearer {self.tokens[self.caller_of(route)]}"}
