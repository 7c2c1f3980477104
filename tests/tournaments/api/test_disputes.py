"""Disputes and rulings over REST. The services' own tests cover what each ruling does."""

import pytest
from django.db import transaction
from django.urls import resolve

from tests.tournaments.events import KNOCKOUT, account, ok, refusal
from tests.tournaments.services.refereeing import game_at, seat_of
from tongist.accounts.models import User
from tournaments.api import disputes as routes
from tournaments.services.disputes import disputes

API = "/api/v1/"


@pytest.fixture
def cup(event):
    """p01 has beaten p04, and the final waits out its window."""
    cup = event(KNOCKOUT, dispute_window_seconds=600, dispute_lapse_seconds=60).start()
    cup.play_games()
    return cup


@pytest.fixture
def game(cup):
    return f"{API}games/{game_at('p04').id}/"


@pytest.fixture
def dispute(cup, game):
    opened = ok(cup.client("p04").post(game + "disputes/", {"round": 1, "reason": " Mine!\r\nReally "}))
    return f"{API}disputes/{opened['id']}/"


def overturning(dispute=None, **more):
    places = [1, 2] if seat_of(game_at("p04"), "p04") == 0 else [2, 1]
    answers = {"dispute": dispute.split("/")[-2]} if dispute else {}
    return {"kind": "set_places", "places": places, "reason": "It was", **answers, **more}


@pytest.mark.slow
def test_a_dispute_holds_the_final_until_a_ruling_seats_it_again(cup, game, dispute):
    organiser, winner = cup.client("organiser"), cup.client("p01")
    opened = ok(winner.get(dispute))
    assert (opened["reason"], opened["round"], opened["ruling"]) == ("Mine!\nReally", 1, None)
    assert opened["lapses_at"]
    assert cup.table_of("p01")["held"]
    ok(winner.post(dispute + "comment/", {"text": "No"}))
    answered = ok(organiser.post(dispute + "comment/", {"text": "Looking"}))
    said = [(comment["author"], comment["text"]) for comment in answered["comments"]]
    assert (said, answered["lapses_at"]) == ([("p01", "No"), ("organiser", "Looking")], None)

    preview = ok(organiser.post(game + "rulings/preview/", overturning(dispute)))
    assert (preview["now_go_on"], preview["no_longer_go_on"]) == (["p04"], ["p01"])
    (final,) = preview["tables"]
    assert (final["fate"], sorted(final["after"])) == ("reseated", ["p02", "p04"])
    assert preview["ratings"]
    assert ok(winner.get(dispute))["status"] == "open"

    ruling = ok(organiser.post(game + "rulings/", overturning(dispute)))
    assert (ruling["summary"], ruling["reason"]) == ("The places are: 1. p04, 2. p01.", "It was")
    assert ruling["terms"] == {"places": overturning()["places"]}
    assert ok(winner.get(dispute))["ruling"] == ruling
    assert ok(winner.get(game + "rulings/"))["results"] == [ruling]
    assert ok(cup.client(None).get(game + "rulings/"))["results"] == [ruling | {"reason": None}]
    assert "It was" in winner.get(f"{game}replay/?seq={ruling['seq']}").text
    assert "It was" not in cup.client("p02").get(f"{game}replay/?seq={ruling['seq']}").text
    assert (cup.seating(2), cup.table_of("p04")["held"]) == ([["p02", "p04"]], False)
    assert refusal(winner.post(dispute + "comment/", {"text": "But"})) == "dispute_closed"


@pytest.mark.slow
def test_lists_put_open_disputes_first(cup, game, dispute):
    organiser = cup.client("organiser")
    ok(organiser.post(game + "rulings/", {"kind": "dismiss", "reason": "No", "dispute": dispute[-37:-1]}))
    ok(cup.client("p01").post(game + "disputes/", {"seq": 2, "reason": "Mine too"}))

    def listed(name, route):
        return [row["opened_by"] for row in ok(cup.client(name).get(route))["results"]]

    assert listed("organiser", API + "disputes/queue/") == listed("p04", API + "disputes/") == ["p01", "p04"]
    assert listed("p01", game + "disputes/?status=Ruled") == ["p04"]
    assert listed("organiser", API + "disputes/") == listed("p04", API + "disputes/queue/") == []
    assert listed("p02", game + "disputes/") == []
    assert refusal(organiser.get(API + "disputes/queue/?status=shut")) == "status"


def test_bad_requests_name_their_field(cup, game):
    for body, field in [({"round": 9}, "round"), ({"seq": 10**30}, "seq"), ({"reason": " "}, "reason")]:
        assert refusal(cup.client("p01").post(game + "disputes/", {"reason": "Why", **body})) == field
    for body, fault in [
        ({"kind": "pardon"}, "kind"),
        ({"kind": "adjust_score", "seat": 0}, "points"),
        ({"kind": "replay", "seat": 0}, "seat"),
        ({"kind": "replay", "later_tables": "maybe"}, "later_tables"),
        ({"kind": "replay", "dispute": cup.id}, "dispute"),
        ({"kind": "forfeit", "seat": 10**30}, "seat"),
        ({"kind": "reinstate", "seat": 0}, "bad_ruling"),
    ]:
        assert refusal(cup.client("organiser").post(game + "rulings/", {"reason": "Why", **body})) == fault


@pytest.mark.slow
def test_a_finished_final_needs_a_choice_and_the_champion_follows(event):
    cup = event(KNOCKOUT).start()
    assert ok(cup.get())["champion"] is None
    cup.play_to_the_end()
    assert ok(cup.get())["champion"] == {"entry": cup.entry_id("p01"), "name": "p01", "players": ["p01"]}
    organiser, route = cup.client("organiser"), f"{API}games/{game_at('p04').id}/rulings/"
    assert ok(organiser.post(route + "preview/", overturning()))["needs_choice"]
    assert refusal(organiser.post(route, overturning())) == "choice_needed"
    ok(organiser.post(route, overturning(later_tables="replay")))
    cup.play_to_the_end()
    assert ok(cup.get())["champion"]["name"] == "p02"

    semi_final = cup.table("p03")
    assert refusal(cup.type_result(("p03", 1), ("p02", 2), table=semi_final)) == "choice_needed"
    ok(cup.type_result(("p03", 1), ("p02", 2), table=semi_final, later_tables="replay"))
    assert cup.seating(2) == [["p03", "p04"]]


@pytest.mark.slow
def test_each_route_lets_in_whom_it_should(cup, game, dispute):
    organiser, league = cup.client("organiser"), f"{API}leagues/{cup.league}/"
    ok(organiser.patch(league, {"is_public": False}))
    for name, role in (("referee", "referee"), ("auditor", "auditor"), ("p01", "referee")):
        ok(organiser.post(league + "staff/", {"account": account(name).username, "role": role}))
    ok(organiser.post(dispute + "name-referee/", {"referee": account("named").username}))
    seated, referees = {"p01", "p04"}, {"organiser", "referee", "named"}
    readers = seated | referees | {"auditor"}
    everyone = readers | {"p02", "stranger"}
    hidden_game, hidden_dispute = {"stranger": 404}, {"stranger": 404, "p02": 404}
    cites_a_hidden_dispute = hidden_game | {"p02": 400}
    # With the status for those allowed, and the refusals that are not 403, or 401 for the anonymous.
    calls = [
        ("get", API + "disputes/", None, everyone, 200, {}),
        ("get", API + "disputes/queue/", None, everyone, 200, {}),
        ("get", dispute, None, readers, 200, hidden_dispute),
        ("post", dispute + "comment/", {"text": "Hm"}, seated | referees, 200, hidden_dispute),
        ("post", dispute + "name-referee/", {"referee": "p02"}, {"organiser"}, 200, hidden_dispute),
        ("get", game + "disputes/", None, readers | {"p02"}, 200, hidden_game),
        ("post", game + "disputes/", {"reason": "Hm"}, {"p01"}, 201, hidden_game | {"p04": 409}),
        ("get", game + "rulings/", None, readers | {"p02"}, 200, hidden_game | {None: 404}),
        ("post", game + "rulings/preview/", overturning(dispute), referees, 200, cites_a_hidden_dispute),
        ("post", game + "rulings/", overturning(dispute), referees, 201, cites_a_hidden_dispute),
        ("post", game + "rulings/", overturning(), referees - {"named"}, 201, hidden_game),
    ]
    clients = {name: cup.client(name) for name in [*everyone, None]}
    for method, path, body, allowed, success, refusals in calls:
        for name, client in clients.items():
            with transaction.atomic():
                answer = getattr(client, method)(path, body)
                transaction.set_rollback(True)
            expected = success if name in allowed else refusals.get(name, 403 if name else 401)
            assert answer.status_code == expected, (name, method, path, answer.content)
            assert name in readers or "Mine!" not in answer.text
    assert {resolve(path).route.removeprefix("api/v1/") for _, path, *_ in calls} == {
        str(pattern.pattern) for pattern in routes.urlpatterns
    }
    assert clients["named"].get(game + "replay/").status_code == 200
    for elsewhere in (league, cup.path, f"{API}games/{game_at('p02').id}/replay/"):
        assert clients["named"].get(elsewhere).status_code == 404


@pytest.mark.slow
def test_the_examples_in_the_api_docs_succeed(cup, game, dispute, event, cy):
    paths = cup.client(None).get(API + "schema/").json()["paths"]
    for route, method, address, name in [
        ("tournaments/", "post", API + "tournaments/", "organiser"),
        ("tournaments/{id}/", "patch", event(KNOCKOUT).path, "organiser"),
        ("games/{id}/disputes/", "post", game + "disputes/", "p01"),
        ("games/{id}/rulings/", "post", game + "rulings/", "organiser"),
        ("games/{id}/rulings/preview/", "post", game + "rulings/preview/", "organiser"),
        ("disputes/{id}/comment/", "post", dispute + "comment/", "p01"),
        ("disputes/{id}/name-referee/", "post", dispute + "name-referee/", "organiser"),
    ]:
        client = cup.client(name)
        for example in paths[API + route][method]["requestBody"]["content"]["application/json"][
            "examples"
        ].values():
            with transaction.atomic():
                ok(getattr(client, method)(address, example["value"]))
                transaction.set_rollback(True)


@pytest.mark.slow
def test_mail_tells_referees_of_a_dispute_and_players_of_its_outcome(clock, cup, game, smtp, run_tasks, cy):
    for user in User.objects.all():
        User.objects.filter(id=user.id).update(email=f"{user.username}@example.org")

    def post():
        run_tasks()
        return {mail["To"].partition("@")[0]: mail.get_content() for mail in smtp.take()}

    organiser = cup.client("organiser")
    id_ = ok(cup.client("p04").post(game + "disputes/", {"reason": "Mine!"}))["id"]
    ((reader, text),) = post().items()
    assert reader == "organiser"
    assert f"Mine!\n\nhttps://cards.example.org/admin/tournaments/dispute/{id_}/" in text.replace("\r", "")
    ok(organiser.post(f"{API}disputes/{id_}/name-referee/", {"referee": "cy"}))
    assert list(post()) == ["cy"]
    ok(organiser.post(game + "rulings/preview/", overturning()))
    assert post() == {}
    clock.advance(61)
    disputes.sweep()
    assert {name for name, text in post().items() if "No referee answered" in text} == {"p01", "p04"}
    ok(organiser.post(game + "rulings/", overturning()))
    assert {name for name, text in post().items() if "1. p04, 2. p01" in text} == {"p01", "p04"}
