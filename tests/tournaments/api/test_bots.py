import pytest

from tests.tournaments.admin.desk import Desk
from tests.tournaments.events import KNOCKOUT, SWISS, refusal


@pytest.mark.slow
@pytest.mark.parametrize("teams", [False, True])
def test_house_bots_fill_the_places_and_play_to_the_end(event, run_tasks, settings, teams):
    settings.BOT_PACE = 0
    stage = KNOCKOUT | {"table_size": 4 if teams else 2}
    cup = event(stage, entries=0, capacity=3, check_in=True, rules={"teams": teams, "max_rounds": 1})
    added = cup.do("bots/", count=1)["results"] + cup.do("bots/")["results"]
    assert (
        len({name for entry in added for name in (entry["player"], entry["partner"]) if name})
        == 3 + 3 * teams
    )
    assert cup.rows("journal/")[0]["text"] == "Filled 2 places with house bots"
    assert refusal(cup.post("bots/")) == "too_many_entries"
    cup.start()
    run_tasks()
    assert cup.status == "finished"
    assert [row["bot"] for row in cup.rows("standings/")] == [True] * 3


def test_an_organiser_adds_bots_in_the_admin_and_every_list_marks_them(event, organiser):
    cup = event(SWISS, entries=1, capacity=2)
    desk = Desk(organiser).room(cup, "entries").click("Add house bots")
    assert "from 1 to 1, the places that are free" in desk.send(count=2).text
    assert "ash-bot Bot" in desk.send(count=1).text
    cup.start()
    for rows in (cup.rows("entries/"), cup.rows("standings/"), cup.rows("tables/")[0]["entries"]):
        assert {row["name"]: row["bot"] for row in rows} == {"p01": False, "ash-bot": True}


def test_bots_that_cannot_be_added_are_refused(event):
    cup = event(SWISS, entries=1)
    for body in ({}, {"count": 0}, {"count": 201}, {"count": "2"}):
        assert refusal(cup.post("bots/", **body)) == "count"
    assert len(cup.rows("entries/")) == 1
    board = event(SWISS, entries=1, over_the_board=True)
    assert refusal(board.post("bots/", count=1)) == "wrong_kind_of_entry"
