from datetime import UTC, datetime

import pytest

from tests.tournaments.admin.desk import Desk, FormReader, staff_member
from tests.tournaments.events import KNOCKOUT, SWISS
from tournaments.admin.kit.fields import PointsField
from tournaments.models import League, Tournament
from tournaments.presets import PRESETS
from tournaments.services.leagues import leagues, seasons


@pytest.fixture
def league(organiser):
    return leagues.create_league(organiser, name="Club", time_zone="Europe/Berlin")


def new(desk, league, preset="Swiss with top 8"):
    return desk.open("league", league.id).click("New tournament").click(preset)


def test_a_newcomer_is_led_to_a_league_and_staffs_it(desk, ada):
    desk.open("index").click("Create your league").send(name="Club", time_zone="Asia/Tokyo")
    desk.click("Settings").send(name="Night club", is_public=[])
    assert League.objects.values_list("name", "time_zone", "is_public").get() == (
        "Night club",
        "Asia/Tokyo",
        False,
    )
    desk.click("Staff").click("Add someone").send(username="nobody", role="referee")
    assert "No account is named 'nobody'" in desk.text
    assert "ada Referee" in desk.send(username=" ADA ").text
    assert "ada Auditor" in desk.click("Change role").send(role="auditor").text
    assert "ada" not in desk.click("Remove").send().text.split()
    assert "A league needs an owner" in desk.click("Remove").send().text
    assert "Took ada off the staff" in desk.click("Go back").click("Night club").click("Journal").text


@pytest.mark.parametrize("preset", PRESETS.values(), ids=PRESETS)
def test_a_preset_needs_only_a_name_and_its_settings_save_unchanged(desk, league, preset):
    weekly = {"first_round_at": "2031-03-23T23:55"} if "days_between_rounds" in preset.settings else {}
    new(desk, league, str(preset.title)).send(weekly, name="Cup", times=2)
    tournament = Tournament.objects.get()
    for stage, expected in zip(tournament.stages.values(), preset.stages, strict=True):
        assert expected.items() <= stage.items()
    assert preset.settings.items() <= (vars(tournament) | tournament.rules).items()
    assert "The settings are saved" in desk.click("Settings").send().text
    assert not tournament.journal.filter(action="settings_changed").exists()


def test_a_division_in_the_address_is_chosen(desk, league, organiser):
    division = seasons.create_season(organiser, league, ["Top"], name="Spring").divisions.get()
    desk.open("tournaments_tournament_add", query=f"?league={league.id}&division={division.id}")
    desk.click("Knockout").send(name="Cup")
    assert Tournament.objects.get().division == division


def test_stages_are_added_and_removed_without_losing_what_was_typed(desk, league):
    new(desk, league).send({"stages.1.table_size": "2"}, name="Cup", restage="add")
    assert "Stage 3" in desk.text
    assert "errornote" not in desk.html
    desk.send(restage="0").send()
    assert "Say how many go on" in desk.text
    desk.send({"stages.0.advance": "4", "stages.0.rounds": "9"})
    stages = Tournament.objects.get(name="Cup").stages.values_list("format", "table_size", "rounds")
    assert list(stages) == [("knockout", 2, None), ("knockout", 4, None)]


@pytest.mark.parametrize(
    "typed",
    ["3, 1.5, 0", "3,1.5,0", "3 1,5 0", "3; 1,5; 0", "3-1.5-0", "3 - 1.5 - 0", "3/1½/0", " 3, 1.5, 0, "],
)
def test_points_are_read_as_people_type_them(typed):
    assert PointsField().clean(typed) == ["3", "1.5", "0"]


def test_a_fault_is_never_folded_away(desk, league):
    folded = "<summary><h2>Standings</h2>"
    assert folded in new(desk, league).html
    assert folded not in desk.send(name="Cup", place_points="lots").html


def test_points_durations_and_tie_breaks(desk, league):
    new(desk, league).send(name="Cup", place_points="lots")
    assert "Give 2 to 6 numbers" in desk.text
    desk.send(place_points="3 1 -1 -3", turn_seconds_0="15", turn_seconds_1="86400")
    assert "from 1 second to 14 days" in desk.text
    desk.send(turn_seconds_0="1.5", tie_breaks_0="tricks", tie_breaks_1="")
    tournament = Tournament.objects.get()
    assert tournament.place_points == ["3", "1", "-1", "-3"]
    assert tournament.rules["turn_seconds"] == 36 * 60 * 60
    assert tournament.tie_breaks == ["tricks", "head_to_head", "score", "seed"]
    assert "The settings are saved" in desk.click("Settings").send(turn_seconds_0="").text
    assert Tournament.objects.get().rules["turn_seconds"] is None


def test_times_are_typed_and_shown_in_the_leagues_zone(desk, league):
    new(desk, league).send(name="Cup", first_round_at="2031-03-30T02:30")
    assert "does not exist" in desk.text
    assert "twice" in desk.send(first_round_at="2031-10-26T02:30").text
    assert "Give a date and a time" in desk.send(first_round_at="2031-02-31T10:00").text
    desk.send(first_round_at="2031-07-06T23:55").click("Settings")
    assert Tournament.objects.get().first_round_at == datetime(2031, 7, 6, 21, 55, tzinfo=UTC)
    assert FormReader(desk.html).values["first_round_at"] == ["2031-07-06T23:55"]


@pytest.mark.slow
def test_after_the_start_fixed_settings_are_shown_and_stay(desk, event):
    cup = event({**SWISS, "advance": 2}, KNOCKOUT).start()
    desk.room(cup).click("Settings")
    assert 'value="3, 2, 1, 0"' in desk.html
    assert not {"place_points", "stages.0.rounds", "target_score"} & set(FormReader(desk.html).values)
    desk.send(name="Plate", place_points="9 0", restage="0")
    tournament = Tournament.objects.get()
    assert (tournament.name, tournament.place_points[0], tournament.stages.count()) == ("Plate", "3", 2)
    auditor = Desk(staff_member(cup, "auditor")).room(cup).click("Settings")
    assert list(FormReader(auditor.html).values) == ["csrfmiddlewaretoken", "seq"]
