"""Every route, called by every kind of person. Each call is rolled back, so all meet the same event."""

import re

import pytest
from django.db import transaction
from django.urls import resolve

from tests.access.world import logo
from tests.tournaments.events import SWISS, account, ok
from tongist.accounts.models import User
from tongist.accounts.services import create_account
from tournaments.api import entries, leagues, play, standings, tournaments
from tournaments.models import JournalEntry

OWNER = {"organiser"}
ORGANISERS = OWNER | {"deputy"}
REFEREES = ORGANISERS | {"referee"}
STAFF = REFEREES | {"auditor"}
INSIDERS = STAFF | {"p01", "p02"}
OUTSIDERS = {"rival", "root", None}
EVERYONE = INSIDERS | OUTSIDERS
WHY = {"reason": "Because"}
PREVIEWED = re.compile("/(result|excuse|unexcuse|withdraw|disqualify|reinstate|penalties|revoke|close)/$")
NOT_IN_A_LEAGUE = {"leagues/", "tournaments/"}
# No role decides these. test_partners.py has who may decline.
PLAYERS_OWN = {"me/entries/", "tournaments/<uuid:id>/entries/<uuid:entry>/decline/"}


@pytest.fixture
def calls(event, api, organiser):
    """A function of whether the league is public. It gives a method, a path, a body and who may send it."""

    def prepare(is_public):
        User.objects.filter(id=account("root").id).update(is_superuser=True)
        ok(api(create_account("rival", organiser=True)).post("/api/v1/leagues/", {"name": "Rivals"}))
        new, live, paused = event(SWISS), event(SWISS).start(), event(SWISS, entries=2).start()
        draft = event(SWISS, draft_rounds=True).start()
        league = f"/api/v1/leagues/{new.league}/"
        ok(api(organiser).patch(league, {"is_public": is_public}))
        ok(api(organiser).post(league + "logo/", {"file": logo("blue")}))
        for name, role in (("deputy", "organiser"), ("auditor", "auditor"), ("referee", "referee")):
            member = ok(
                api(organiser).post(league + "staff/", {"account": account(name).username, "role": role})
            )
        paused.do(paused.table("p01") + "pause/")
        paused.do("pause/")
        new.do(new.entry("p04") + "withdraw/")
        own, entry, round_ = live.entry_id("p01"), new.path + new.entry("p01"), draft.path + draft.round()
        table = live.path + live.table("p01")
        fine = {"entry": own, "points": 1, **WHY}
        penalty = live.do("penalties/", **fine)["id"]
        results = [{"entry": side["entry"], "place": 1} for side in live.table_of("p01")["entries"]]
        swap = {"first": draft.entry_id("p01"), "second": draft.entry_id("p02")}
        later, spare = {"starts_at": "2099-01-01T20:00"}, account("spare").username
        lists = ("", "entries/", "rounds/", "tables/", "standings/", "penalties/", "announcements/")
        public = [league, entry, table, *(live.path + route for route in lists)]
        private = [league + "staff/", league + "journal/"]
        private += [live.path + route for route in ("journal/", "preview/", "cancel/preview/")]
        excused = event(SWISS, league=paused.league).start()
        sick = {"entry": excused.entry_id("p01")}
        excused.do(excused.table("p01") + "excuse/", **sick, **WHY)
        banned = draft.path + draft.entry("p04")
        draft.do(draft.entry("p04") + "disqualify/", **WHY)
        pair = live.do("apart/", first=own, second=live.entry_id("p02"))["id"]
        public += [entry + "away/", live.path + "apart/"]
        private += [live.path + "apart/outlook/"]
        routes = [
            *(("get", path, None, EVERYONE) for path in public),
            ("get", f"/api/v1/games/{live.game_of('p01').id}/", None, EVERYONE),
            *(("get", path, None, STAFF) for path in private),
            ("get", league + "staff/search/", None, OWNER),
            ("patch", league, {"name": "Club"}, OWNER),
            ("post", league + "logo/", {"file": logo("red")}, OWNER),
            ("delete", league + "logo/", None, OWNER),
            ("post", league + "staff/", {"account": spare, "role": "auditor"}, OWNER),
            ("delete", f"{league}staff/{member['id']}/", None, OWNER),
            ("patch", new.path, {"name": "Plate"}, ORGANISERS),
            ("post", new.path + "start/", {}, ORGANISERS),
            ("post", live.path + "pause/", WHY, ORGANISERS),
            ("post", paused.path + "resume/", WHY, ORGANISERS),
            ("post", draft.path + "close/", WHY, ORGANISERS),
            ("post", live.path + "cancel/", WHY, ORGANISERS),
            ("post", live.path + "announcements/", {"subject": "Tea", "text": "At four"}, ORGANISERS),
            ("post", new.path + "entries/", {"player": spare, **WHY}, ORGANISERS),
            ("post", live.path + "bots/", {"count": 2, **WHY}, ORGANISERS),
            ("patch", entry, {"seed": 3}, ORGANISERS),
            ("post", entry + "check-in/", {}, REFEREES | {"p01"}),
            ("post", entry + "withdraw/", WHY, ORGANISERS | {"p01"}),
            ("post", entry + "away/", {"rounds": [2], **WHY}, ORGANISERS | {"p01"}),
            ("post", draft.path + "apart/", swap | WHY, ORGANISERS),
            ("delete", f"{live.path}apart/{pair}/", None, ORGANISERS),
            ("post", entry + "disqualify/", WHY, ORGANISERS),
            ("post", banned + "reinstate/", WHY, ORGANISERS),
            ("post", entry + "substitute/", {"joining": spare, **WHY}, ORGANISERS),
            ("post", new.path + new.entry("p04") + "admit/", WHY, ORGANISERS),
            ("post", live.path + "penalties/", fine, REFEREES),
            ("post", f"{live.path}penalties/{penalty}/revoke/", WHY, REFEREES),
            ("post", round_ + "publish/", {}, ORGANISERS),
            ("post", round_ + "swap/", swap | WHY, ORGANISERS),
            ("post", round_ + "reseat/", WHY, ORGANISERS),
            ("post", round_ + "reschedule/", later | WHY, ORGANISERS),
            ("post", table + "pause/", WHY, REFEREES),
            ("post", paused.path + paused.table("p01") + "resume/", WHY, REFEREES),
            ("post", table + "add-time/", {"seconds": 5, **WHY}, REFEREES),
            ("post", table + "reschedule/", later | WHY, REFEREES),
            ("post", table + "excuse/", {"entry": own, **WHY}, REFEREES),
            ("post", excused.path + excused.table("p01") + "unexcuse/", sick | WHY, REFEREES),
            ("post", table + "result/", {"source": "walkover", "results": results, **WHY}, REFEREES),
        ]
        return routes + [
            (method, path + "preview/", body, allowed & STAFF)
            for method, path, body, allowed in routes
            if method == "post" and PREVIEWED.search(path)
        ]

    return prepare


def expected_success(method, path):
    if method == "post" and path.endswith(
        ("/announcements/", "/apart/", "/bots/", "/entries/", "/penalties/")
    ):
        return 201
    return 204 if method == "delete" else 200


def expected_refusal(name, method, path, is_public):
    if name is None and method != "get":
        return 401
    is_draft = re.search("/rounds/.", path)
    if (name in OUTSIDERS and not is_public) or (is_draft and name not in STAFF):
        return 404
    return 403 if name else 401


@pytest.mark.slow
@pytest.mark.parametrize("is_public", [True, False])
def test_each_route_lets_in_whom_it_should_and_journals_what_they_do(calls, api, is_public):
    routes = calls(is_public)
    clients = {name: api(name and account(name)) for name in EVERYONE}
    last = JournalEntry.objects.first().id
    for method, path, body, allowed in routes:
        for name, client in clients.items():
            with transaction.atomic():
                answer = getattr(client, method)(path, body)
                written = JournalEntry.objects.filter(id__gt=last)
                lines = list(written.values_list("actor__username", "reason__text"))
                transaction.set_rollback(True)
            call = (name, method, path, answer.content)
            if name not in (allowed if is_public else allowed - OUTSIDERS):
                assert (answer.status_code, lines) == (expected_refusal(name, method, path, is_public), []), (
                    call
                )
                continue
            assert answer.status_code == expected_success(method, path), call
            reasons = [reason for actor, reason in lines if actor == name]
            keeps = method != "get" and not path.endswith("/preview/")
            assert len(reasons) == keeps, call
            assert not keeps or not body or "reason" not in body or reasons == ["Because"], call

    called = {(resolve(path).route.removeprefix("api/v1/"), method) for method, path, *_ in routes}
    offered = {
        (str(pattern.pattern), method.lower())
        for module in (entries, leagues, play, standings, tournaments)
        for pattern in module.urlpatterns
        for method in pattern.callback.cls().allowed_methods
        if method != "OPTIONS"
    }
    assert {route for route, _ in offered - called} == NOT_IN_A_LEAGUE | PLAYERS_OWN


def test_a_private_league_is_in_no_outsiders_lists_and_takes_none_of_their_tournaments(event, api, organiser):
    cup, rival = event(SWISS, entries=1), create_account("rival", organiser=True)
    body = {"name": "Plate", "stages": [SWISS], "league": cup.league}
    assert api(rival).post("/api/v1/tournaments/", body).status_code == 403
    ok(api(organiser).patch(f"/api/v1/leagues/{cup.league}/", {"is_public": False}))
    assert api(rival).post("/api/v1/tournaments/", body).json()["field"] == "league"
    for route in NOT_IN_A_LEAGUE:
        seen = [
            len(ok(api(user).get(f"/api/v1/{route}"))["results"]) for user in (account("p01"), rival, None)
        ]
        assert seen == [1, 0, 0]
    assert api(account("p01")).post("/api/v1/leagues/", {"name": "Mine"}).status_code == 403


def test_ids_from_another_tournament_are_unknown(event):
    cup, other = event(SWISS, entries=2).start(), event(SWISS, entries=2).start()
    for route in (
        other.entry("p01") + "withdraw/",
        other.table("p01") + "pause/",
        other.round() + "publish/",
    ):
        assert cup.post(route).status_code == 404
    assert cup.post("penalties/", entry=other.entry_id("p01"), points=1, **WHY).json()["field"] == "entry"
