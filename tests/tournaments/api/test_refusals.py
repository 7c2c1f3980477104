"""Actions that come too early, too late or for the wrong entry are refused by name, and change nothing."""

import pytest

from tests.tournaments.events import KNOCKOUT, SWISS, account, ok, refusal
from tournaments.models import JournalEntry

WHY = {"reason": "Because"}
ONE_ROUND = {**SWISS, "rounds": 1}


def refused(cup, route, **body):
    lines = JournalEntry.objects.count()
    response = cup.post(route, **body)
    assert JournalEntry.objects.count() == lines
    return response.status_code, refusal(response)


def test_before_the_start_nothing_is_paused_or_penalised(event):
    cup = event(SWISS)
    assert refused(cup, "pause/", **WHY) == (409, "not_started")
    assert refused(cup, "penalties/", entry=cup.entry_id("p01"), points=1, **WHY) == (409, "not_started")


def test_a_draft_takes_no_result_and_no_added_time(event):
    cup = event(SWISS, draft_rounds=True).start()
    table = cup.table_of("p01")
    response = cup.type_result(*zip(table["players"], (1, 2), strict=True), **WHY)
    assert (response.status_code, refusal(response)) == (409, "not_published")
    assert refused(cup, cup.table("p01") + "add-time/", seconds=5, **WHY) == (409, "not_in_play")
    assert cup.table_of("p01") == table


def test_a_finished_table_is_not_paused(event):
    cup = event(SWISS).start()
    table = cup.table("p01")
    ok(cup.type_result(*zip(cup.table_of("p01")["players"], (1, 2), strict=True), **WHY))
    assert refused(cup, table + "pause/", **WHY) == (409, "table_finished")


def test_only_someone_at_the_table_is_excused(event):
    cup = event(SWISS).start()
    elsewhere = min({"p02", "p03"} - set(cup.table_of("p01")["players"]))
    assert refused(cup, cup.table("p01") + "excuse/", entry=cup.entry_id(elsewhere), **WHY) == (400, "entry")


def test_someone_who_has_left_is_not_checked_in_or_swapped(event):
    cup = event(SWISS, entries=5, draft_rounds=True)
    cup.do(cup.entry("p05") + "withdraw/")
    assert refused(cup, cup.entry("p05") + "check-in/") == (409, "not_entered")
    cup.start()
    swap = {"first": cup.entry_id("p01"), "second": cup.entry_id("p05")}
    assert refused(cup, cup.round() + "swap/", **swap, **WHY) == (400, "second")


def test_a_player_cannot_enter_where_the_organiser_does(event):
    cup = event(SWISS, entries=0, self_entry=False)
    assert refused(cup, "entries/", by="late", player=account("late").username) == (403, "forbidden")
    assert cup.rows("entries/") == []


@pytest.mark.parametrize(("teams", "partner"), [(True, None), (True, "solo"), (False, "mate")])
def test_an_entry_has_a_partner_exactly_when_teams_play(event, teams, partner):
    cup = event({**SWISS, "table_size": 4}, entries=0, rules={"teams": teams})
    body = {"partner": account(partner).username} if partner else {}
    assert refused(cup, "entries/", player=account("solo").username, **body) == (400, "partner")


@pytest.mark.parametrize(
    ("stages", "field"),
    [
        ([{"format": "round_robin", "groups": 4, "advance": 2}, KNOCKOUT], "stages.0.advance"),
        ([{**SWISS, "advance": 3}, {"format": "round_robin", "groups": 2}], "stages.1.groups"),
    ],
)
def test_enough_must_go_on_for_the_groups_on_either_side(event, stages, field):
    response = event(SWISS, entries=0).patch(stages=stages)
    assert (response.status_code, refusal(response)) == (400, field)


@pytest.mark.slow
@pytest.mark.parametrize(("ending", "code"), [("tournament", "already_ended"), ("season", "season_closed")])
def test_a_result_is_final_once_the_tournament_is_cancelled_or_its_season_ends(
    event, api, organiser, ending, code
):
    client = api(organiser)
    league = ok(client.post("/api/v1/leagues/", {"name": "Club"}))["id"]
    season = ok(client.post(f"/api/v1/leagues/{league}/seasons/", {"name": "Spring"}))
    cup = event(ONE_ROUND, league=league, division=season["divisions"][0]["id"]).start()
    winner, loser = cup.table_of("p01")["players"]
    ok(cup.type_result((winner, 1), (loser, 2), **WHY))
    if ending == "season":
        cup.play_to_the_end()
        ok(client.post(f"/api/v1/seasons/{season['id']}/end/", {"name": "Summer"}))
    else:
        cup.do("cancel/", **WHY)
    table = cup.table_of(winner)

    response = cup.type_result((winner, 2), (loser, 1), **WHY)

    assert (response.status_code, refusal(response)) == (409, code)
    assert cup.table_of(winner) == table
