from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from tongist.celery import app

KNOCKOUT = {"format": "knockout", "table_size": 2, "advance_per_table": 1}


def create(client, **body):
    return client.post("/api/v1/tournaments/", {"name": "Cup", "stages": [KNOCKOUT], **body})


@pytest.fixture
def cup(api, organiser, ada, ben, cy, dee):
    path = f"/api/v1/tournaments/{create(api(organiser)).json()['id']}/"
    for player in (ada, ben, cy, dee):
        assert api(player).post(f"{path}entries/", {"player": player.username}).status_code == 201
    return path


def tables(api, cup):
    return api().get(f"{cup}tables/").json()["results"]


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"stages": [{**KNOCKOUT, "advance_per_table": 2}]}, "stages.0.advance_per_table"),
        ({"stages": [{**KNOCKOUT, "table_size": 7}]}, "stages.0.table_size"),
        ({"stages": [{**KNOCKOUT, "tables": 2}]}, "stages.0.tables"),
        ({"stages": []}, "stages"),
        ({"rules": {"trumps": True}}, "rules.trumps"),
        ({"rules": {"jokers": 4}, "stages": [{**KNOCKOUT, "table_size": 6}]}, "rules.jokers"),
    ],
)
def test_settings_that_cannot_work_are_refused_by_name(api, organiser, body, field):
    answer = create(api(organiser), **body)
    assert (answer.status_code, answer.json()["field"]) == (400, field)
    assert api(organiser).get("/api/v1/tournaments/").json()["results"] == []


def test_only_the_organiser_creates_enters_others_and_starts(api, organiser, ada, cup):
    assert create(api(ada)).status_code == 403
    assert api(ada).post(f"{cup}entries/", {"player": "organiser"}).status_code == 403
    assert api(ada).post(f"{cup}start/").status_code == 403
    assert api(ada).post(f"{cup}entries/", {"player": "ADA"}).json()["code"] == "already_entered"
    assert api(organiser).post(f"{cup}start/").status_code == 200
    assert api(organiser).post(f"{cup}start/").json()["code"] == "already_started"
    assert [table["players"] for table in tables(api, cup)] == [["ada", "dee"], ["ben", "cy"]]


def test_games_have_a_clock_and_a_start_deadline_by_default(api, organiser, cup):
    api(organiser).post(f"{cup}start/")
    view = api().get(f"/api/v1/games/{tables(api, cup)[0]['games'][0]}/").json()
    assert view["rules"]["turn_seconds"] == 60
    assert view["deadline"]


def test_the_sweeps_alone_end_an_event_at_which_one_player_shows(
    api, organiser, dee, cup, run_tasks, enqueued
):
    api(organiser).post(f"{cup}start/")
    first, second = (table["games"][0] for table in tables(api, cup))
    api(dee).post(f"/api/v1/games/{first}/moves/", {"type": "ready"})
    with time_machine.travel(timezone.now() + timedelta(minutes=11)):
        app.tasks["games.sweep"]()
        run_tasks()
        app.tasks["tournaments.sweep"]()
        assert run_tasks() == []
    assert api().get(f"/api/v1/games/{second}/").json()["status"] == "aborted"
    assert api().get(cup).json()["status"] == "finished"
    assert [(table["players"], table["games"]) for table in tables(api, cup)][2:] == [(["dee"], [])]
    assert api().get(f"{cup}standings/").json()["results"][0]["player"] == "dee"
