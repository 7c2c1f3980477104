"""Leagues, their staff, and a tournament's settings."""

import pytest

from tests.tournaments.events import KNOCKOUT, SWISS, TOURNAMENTS, account, ok, refusal


def test_a_tournament_with_no_league_goes_into_the_organisers_first(event, api):
    first, second = event(SWISS, entries=0), event(SWISS, entries=0)
    assert [league["id"] for league in ok(api().get("/api/v1/leagues/"))["results"]] == [first.league]
    listed = ok(api().get(f"{TOURNAMENTS}?league={first.league}"))["results"]
    assert [row["id"] for row in listed] == [second.id, first.id]
    assert refusal(api().get(f"{TOURNAMENTS}?league=club")) == "league"
    assert first.points() == {}


def test_a_league_keeps_an_owner(event, api, organiser):
    staff = f"/api/v1/leagues/{event(SWISS, entries=0).league}/staff/"
    (own,) = ok(api(organiser).get(staff))["results"]
    assert refusal(api(organiser).delete(f"{staff}{own['id']}/")) == "last_owner"
    assert refusal(api(organiser).post(staff, {"account": "organiser", "role": "referee"})) == "last_owner"
    ok(api(organiser).post(staff, {"account": account("heir").username, "role": "owner"}))
    assert api(organiser).delete(f"{staff}{own['id']}/").status_code == 204
    assert api(organiser).get(staff).status_code == 403


def test_what_results_rest_on_is_fixed_at_the_start(event):
    cup = event(SWISS)
    assert ok(cup.patch(stages=[KNOCKOUT], place_points=[2, 0.5]))["place_points"] == [2, 0.5]
    assert refusal(cup.patch(rules={"teams": True}, stages=[{"format": "knockout"}])) == "rules.teams"
    cup.start()
    assert refusal(cup.patch(stages=[SWISS])) == "stages"
    assert refusal(cup.patch(place_points=[1, 0])) == "place_points"
    changed = ok(cup.patch(name="Plate", place_points=[2.0, 0.5]))
    assert (changed["name"], changed["stages"][0]["format"], changed["self_entry"]) == (
        "Plate",
        "knockout",
        True,
    )


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"name": " "}, "name"),
        ({"capacity": 1}, "capacity"),
        ({"capacity": 2**40}, "capacity"),
        ({"check_in": "yes"}, "check_in"),
        ({"place_points": [0, 3]}, "place_points"),
        ({"tie_breaks": ["wins", "wins"]}, "tie_breaks"),
        ({"days_between_rounds": 7}, "first_round_at"),
        ({"league": "6f1c0e0e-0000-4000-8000-000000000000"}, "league"),
        ({"stages": [SWISS, KNOCKOUT]}, "stages.0.advance"),
        ({"stages": [{**KNOCKOUT, "rounds": 3}]}, "stages.0.rounds"),
        ({"stages": [{"format": "double_elimination", "table_size": 4}]}, "stages.0.table_size"),
        ({"rules": {"teams": True}}, "stages.0.table_size"),
    ],
)
def test_a_bad_setting_is_named_and_leaves_not_even_a_league(api, organiser, body, field):
    assert refusal(api(organiser).post(TOURNAMENTS, {"name": "Cup", "stages": [SWISS], **body})) == field
    assert ok(api(organiser).get("/api/v1/leagues/"))["results"] == []
