"""A league in which every action can succeed, a rival league, and hostile text wherever people can type."""

import base64
from io import BytesIO
from types import SimpleNamespace

from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django.test import Client
from PIL import Image
from rest_framework.test import APIClient

from games.models import Game
from tests.access.hostile import hostile
from tests.access.roles import ANONYMOUS, DEACTIVATED, FOUNDERS, ROLES
from tests.games.playing import state_of
from tests.tournaments.events import KNOCKOUT, SWISS, ok
from tongist.accounts import services
from tongist.accounts.models import Mail, User
from tongist.accounts.services.addresses import make_key
from tongist.accounts.services.subscriptions import unsubscribe_link
from tournaments.models import Delivery, Webhook
from tournaments.services.leagues import ratings
from tournaments.services.play import progress

PASSWORD = "hearts were led"
EXTRAS = ["opponent", "fourth", "spare"]
INVITED_EMAIL = "invited@mail.example"
WEBHOOK_KEY = "the-key-in-the-address"
DAY = 24 * 3600


def username(person):
    """As near to a formula and a quotation as a username may come."""
    return f"-o'{person}"


def logo(colour):
    file = BytesIO()
    Image.new("RGB", (2, 2), colour).save(file, "PNG")
    return base64.b64encode(file.getvalue()).decode()


DEAL = [
    {"player": username("player"), "tricks": 3, "cards": 40},
    {"player": username("opponent"), "tricks": 4, "cards": 60},
]


class World:
    """`ids` fills in the table's addresses and bodies. `rival_ids` has the same names in the other league."""

    def __init__(self):
        self.accounts, self.tokens, self.sessions = {}, {}, {}
        self.ids, self.rival_ids = SimpleNamespace(), SimpleNamespace()
        self._client = APIClient(SERVER_NAME="localhost")
        self._add_people()
        self._add_league()
        self._add_open_tournaments()
        self._add_running_tournament()
        self._add_stopped_tournaments()
        self._add_reported_tournaments()
        self._add_weekly_tournament()
        self._add_webhooks()
        self._add_rival_league()
        self._add_account_rows()
        User.objects.filter(id=self.accounts[DEACTIVATED].id).update(is_active=False)

    def call(self, method, path, by="owner", **body):
        token = {"Authorization": f"Bearer {self.tokens[by]}"}
        response = getattr(self._client, method)(f"/api/v1/{path}", body, format="json", headers=token)
        return None if response.status_code == 204 else ok(response)

    def post(self, path, by="owner", **body):
        return self.call("post", path, by, **body)

    def _add_people(self):
        # The first organiser becomes the superuser.
        for person in dict.fromkeys(["superuser", *ROLES, *EXTRAS]):
            if person == ANONYMOUS:
                continue
            account = self.accounts[person] = services.create_account(
                username(person),
                person in FOUNDERS,
                password=PASSWORD if person == "spare" else None,
                display_name=hostile("Person"),
                email=f"{person}@mail.example",
            )
            _, self.tokens[person] = services.issue_token(account, hostile("Token"))
            browser = Client()
            browser.force_login(account)
            self.sessions[person] = browser.cookies[settings.SESSION_COOKIE_NAME].value
        User.objects.filter(id=self.accounts[DEACTIVATED].id).update(is_superuser=True)

    def _add_league(self):
        ids = self.ids
        ids.league = self.post("leagues/", name=hostile("League"))["id"]
        address = self.post(f"leagues/{ids.league}/logo/", file=logo("blue"))["logo"]
        ids.logo = address.rpartition("/")[2].removesuffix(".png")
        roles = {DEACTIVATED: "owner", "organiser": "organiser", "referee": "referee", "auditor": "auditor"}
        for person, role in roles.items():
            ids.staff = self.post(f"leagues/{ids.league}/staff/", account=username(person), role=role)["id"]
        divisions = [hostile("Division"), hostile("Lower")]
        season = self.post(f"leagues/{ids.league}/seasons/", name=hostile("Season"), divisions=divisions)
        ids.season = season["id"]
        ids.division, ids.empty_division = (division["id"] for division in season["divisions"])
        self.post(f"divisions/{ids.division}/members/", players=[username("player"), username("fourth")])

    def _tournament(self, stage, people=(), by="owner", **more):
        """Its id, and the id of each person's entry."""
        body = {"name": hostile("Cup"), "league": self.ids.league, "rules": {"turn_seconds": DAY}} | more
        id_ = self.post("tournaments/", by, stages=[stage], start_seconds=DAY, **body)["id"]
        path = f"tournaments/{id_}/entries/"
        return id_, [self.post(path, by, player=username(person))["id"] for person in people]

    def _start(self, id_, by="owner"):
        """The tables of its first round."""
        self.post(f"tournaments/{id_}/start/", by)
        return self.call("get", f"tournaments/{id_}/tables/", by)["results"]

    def _finish(self, id_):
        progress.advance(id_)

    def _deal(self, game):
        for person in ("player", "opponent"):
            self.post(f"games/{game}/moves/", person, type="ready")
        return game

    def _add_open_tournaments(self):
        ids = self.ids
        ids.empty, _ = self._tournament(SWISS, division=ids.division)
        people = ["player", "entrant", "fourth", "opponent"]
        ids.open, (ids.open_entry, _, ids.left_entry, ids.present_entry) = self._tournament(SWISS, people)
        path = f"tournaments/{ids.open}/"
        self.post(f"{path}entries/{ids.left_entry}/withdraw/", reason=hostile("Reason"))
        self.post(f"{path}entries/{ids.present_entry}/check-in/")
        ids.pair = self.post(path + "apart/", first=ids.open_entry, second=ids.present_entry)["id"]
        self.call("patch", f"{path}entries/{ids.present_entry}/", club=hostile("Club")[:79] + "…")
        self.post(path + "roster/", text=roster_of(hostile("Invited"), INVITED_EMAIL))

        ids.hall, _ = self._tournament(SWISS, ["player"], over_the_board=True, check_in=True)
        ids.guest = self.post(f"tournaments/{ids.hall}/walk-ins/", name=hostile("Guest"))["entry"]

    def _add_running_tournament(self):
        ids = self.ids
        ids.running, entries = self._tournament(KNOCKOUT, ["player", "entrant", "fourth", "opponent"])
        ids.entry, ids.other_entry, _, ids.opposing_entry = entries
        path = f"tournaments/{ids.running}/"
        self.call("patch", f"{path}entries/{ids.entry}/", name=hostile("Entry"))
        table, undealt = self._start(ids.running)
        ids.table, ids.undealt_table, ids.game = table["id"], undealt["id"], self._deal(table["games"][0])
        ids.penalty = self.post(path + "penalties/", entry=ids.entry, points=1, reason=hostile("Fine"))["id"]
        self.post(path + "announcements/", subject=hostile("Subject"), text=hostile("News"))
        ids.dispute = self.post(f"games/{ids.game}/disputes/", "opponent", reason=hostile("Complaint"))["id"]
        self.post(f"disputes/{ids.dispute}/comment/", "player", text=hostile("Comment"))
        self.post(f"disputes/{ids.dispute}/name-referee/", referee=username("named"))
        ruling = {"kind": "adjust_score", "seat": 0, "points": 5, "reason": hostile("Ruling")}
        self.post(f"games/{ids.game}/rulings/", "referee", **ruling)

    def _add_stopped_tournaments(self):
        ids, why = self.ids, {"reason": hostile("Reason")}
        ids.paused, _ = self._tournament(SWISS, ["fourth", "opponent"])
        ids.paused_table = self._start(ids.paused)[0]["id"]
        self.post(f"tournaments/{ids.paused}/tables/{ids.paused_table}/pause/", **why)
        self.post(f"tournaments/{ids.paused}/pause/", **why)

        ids.excusing, (ids.excused_entry, *_) = self._tournament(
            SWISS | {"table_size": 3}, ["fourth", "opponent", "entrant"]
        )
        ids.excusing_table = self._start(ids.excusing)[0]["id"]
        path = f"tournaments/{ids.excusing}/tables/{ids.excusing_table}/excuse/"
        self.post(path, entry=ids.excused_entry, **why)

        ids.drafted, _ = self._tournament(SWISS | {"table_size": 4}, draft_rounds=True, rules={"teams": True})
        path = f"tournaments/{ids.drafted}/"
        team = {"player": username("player"), "partner": username("fourth"), "name": hostile("Team")}
        ids.team = self.post(path + "entries/", **team)["id"]
        self.post(path + "bots/", count=3)
        ids.first, ids.second = (table["entries"][0]["entry"] for table in self._start(ids.drafted))
        ids.draft = self.call("get", path + "rounds/")["results"][0]["id"]

        ids.finished, (_, ids.barred) = self._tournament(
            KNOCKOUT, ["player", "opponent"], division=ids.division
        )
        ids.ended_game = self._deal(self._start(ids.finished)[0]["games"][0])
        self.post(f"games/{ids.ended_game}/moves/", "opponent", type="resign")
        self._finish(ids.finished)
        dispute = self.post(f"games/{ids.ended_game}/disputes/", "opponent", reason=hostile("Grievance"))
        ids.ruled_dispute = dispute["id"]
        ruling = {"kind": "dismiss", "dispute": ids.ruled_dispute, "reason": hostile("Verdict")}
        self.post(f"games/{ids.ended_game}/rulings/", "referee", **ruling)
        self.post(f"tournaments/{ids.finished}/entries/{ids.barred}/disqualify/", **why)
        ratings.catch_up(ids.league)

    def _add_reported_tournaments(self):
        ids = self.ids
        for name, reporter in (("typed", "player"), ("own_club", "player"), ("club", "opponent")):
            cup, entries = self._tournament(
                KNOCKOUT, ["player", "opponent"], over_the_board=True, self_report=True
            )
            table = self._start(cup)[0]["id"]
            vars(ids).update({name: cup, f"{name}_table": table})
            path = f"tournaments/{cup}/tables/{table}/"
            results = [
                {"entry": entry, "score": score} for entry, score in zip(entries, (40, 210), strict=True)
            ]
            report = self.post(path + "report/", reporter, results=results)
        (ids.club_entry, ids.club_opponent), ids.club_report = entries, report["id"]
        self.post(path + "pad/", "opponent", deal=1, players=DEAL)
        path = f"tournaments/{ids.typed}/tables/{ids.typed_table}/"
        self.post(path + "confirm/", "opponent")
        ids.typed_dispute = self.post(path + "disputes/", "opponent", reason=hostile("Complaint"))["id"]
        ratings.catch_up(ids.league)

    def _add_weekly_tournament(self):
        ids = self.ids
        weekly = {"scheduling": "agreed", "days_between_rounds": 7, "first_round_at": "2099-01-01T00:00"}
        ids.weekly, _ = self._tournament(SWISS, ["player", "opponent"], **weekly)
        ids.weekly_table = self._start(ids.weekly)[0]["id"]
        path = f"tournaments/{ids.weekly}/tables/{ids.weekly_table}/"
        ids.proposal = self.post(path + "proposals/", "opponent", starts_at="2099-01-02T20:00")["id"]
        self.post(path + "notes/", "opponent", text=hostile("Note"))

        for name in ("waiting_game", "left_game"):
            game = self._start(self._tournament(SWISS, ["player", "opponent"])[0])[0]["games"][0]
            self.post(f"games/{game}/moves/", "player", type="ready")
            setattr(ids, name, game)
        self.post(f"games/{ids.left_game}/leave/", "player")

    def _add_webhooks(self):
        ids, path = self.ids, f"leagues/{self.ids.league}/webhooks/"
        ids.webhook, ids.gone_webhook = (
            self.post(
                path, url=f"https://hooks.invalid/{WEBHOOK_KEY}", name=hostile("Hook")[:79] + "…", style=style
            )["id"]
            for style in ("json", "discord")
        )
        Webhook.objects.filter(id=ids.gone_webhook).update(off_reason=Webhook.Off.GONE)
        sent = {"kind": "tournament_created", "tournament_id": ids.running, "seq": 1, "status": "delivered"}
        ids.delivery = str(Delivery.objects.create(webhook_id=ids.webhook, **sent).id)

    def _add_rival_league(self):
        ids = self.rival_ids
        ids.league = self.post("leagues/", "rival", name="Rivals", is_public=False)["id"]
        season = self.post(f"leagues/{ids.league}/seasons/", "rival", name="Theirs")
        ids.division = season["divisions"][0]["id"]
        theirs = {"by": "rival", "league": ids.league, "name": "Plate"}
        ids.running, (ids.entry, _) = self._tournament(SWISS, ["fourth", "opponent"], **theirs)
        table = self._start(ids.running, "rival")[0]
        ids.table, ids.game = table["id"], table["games"][0]
        ids.drafted, (ids.first, _) = self._tournament(
            SWISS, ["fourth", "opponent"], draft_rounds=True, **theirs
        )
        self._start(ids.drafted, "rival")
        ids.draft = self.call("get", f"tournaments/{ids.drafted}/rounds/", "rival")["results"][0]["id"]

    def _add_account_rows(self):
        ids, player, spare = self.ids, self.accounts["player"], self.accounts["spare"]
        players = [username("player"), username("opponent")]
        ids.invitation = self.post("games/", "player", players=players)["id"]
        ids.friendly = self._deal(self.post("games/", "player", players=players)["id"])
        ids.player, ids.spare, ids.token = str(player.id), str(spare.id), str(player.tokens.get().id)
        ids.mail = str(Mail.objects.create(user=spare, kind="reset", key="a", subject=hostile("Mail")).id)
        ids.user_type = str(ContentType.objects.get_for_model(User).id)
        ids.link_key = services.make_login_link(spare, "http://localhost/").partition("key=")[2]
        User.objects.filter(id=spare.id).update(confirmed_email="former@mail.example")
        ids.address_key = make_key(spare)
        ids.stop_key = unsubscribe_link(spare, "turn").partition("key=")[2]

    def hand_of(self, person):
        """Their cards in the games that are in play."""
        seats = Game.objects.filter(status="playing", seats__player=self.accounts[person])
        states = [(state_of(game), str(self.accounts[person].id)) for game in seats]
        return {card for state, id_ in states for card in state.holdings[state.seat_of(id_)].hand}


def roster_of(name, email=""):
    quoted = name.replace('"', '""')
    return f'name,email\n"{quoted}",{email}\n'
