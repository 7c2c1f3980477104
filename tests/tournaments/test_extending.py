"""The examples of docs/extending.md, which the product does not have, work all through it."""

import csv
import re
from pathlib import Path

import pytest
from django.db import models
from django.test import Client
from django.test.utils import isolate_apps

from tests.tournaments.admin.desk import Desk
from tests.tournaments.events import KNOCKOUT, SWISS, ok, refusal
from tests.tournaments.services.refereeing import findings
from tournaments.admin.setup.setting_fields import form_field
from tournaments.api.setting_fields import setting_fields
from tournaments.formats import stages
from tournaments.formats.registry import FORMATS, UnknownFormat
from tournaments.formats.tie_breaks import TIE_BREAKS, TieBreak
from tournaments.formats.values import Competition, Settings, StageRecord
from tournaments.models import Tournament, settings
from tournaments.services.leagues import leagues

PAGE = (Path(__file__).parents[2] / "docs" / "extending.md").read_text()
FORMAT, TIE_BREAK, SETTING = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
HILL = {"format": "king_of_the_hill", "table_size": 2, "rounds": 2}


@pytest.fixture
def extended(monkeypatch):
    exec(FORMAT, names := {})
    monkeypatch.setitem(FORMATS, "king_of_the_hill", names["KingOfTheHill"]())
    monkeypatch.setitem(TIE_BREAKS, "beaten", eval(TIE_BREAK, {"TieBreak": TieBreak}))


@pytest.fixture
def played(extended, event):
    """p01 and p05 end on 4.5 points, and p02 and p03 on 1.5."""
    cup = event(HILL | {"table_size": 3}, entries=6, tie_breaks=["beaten"], over_the_board=True).start()
    for round_, tables in enumerate([["123", "456"], ["412", "536"]], start=1):
        names = [[f"p0{digit}" for digit in table] for table in tables]
        assert cup.seating(round_) == [sorted(table) for table in names]
        for table in names:
            ok(cup.type_result(*((name, place) for place, name in enumerate(table, start=1))))
    return cup


def test_it_is_seated_and_ranked_over_rest(played):
    assert played.status == "finished"
    rows = [(row["player"], row["points"], row["beaten"]) for row in played.rows("standings/")]
    assert rows == [
        ("p04", 6, 10.5),
        ("p01", 4.5, 4.5),
        ("p05", 4.5, 1.5),
        ("p02", 1.5, 1.5),
        ("p03", 1.5, 0),
        ("p06", 0, 0),
    ]
    assert [row["rank"] for row in played.rows("standings/")] == [1, 2, 3, 4, 5, 6]
    assert refusal(played.get("bundle/")) == "bundle_unsupported"
    assert findings() == []


def test_the_pages_and_the_export_show_it(played, organiser):
    desk = Desk(organiser).room(played, "standings")
    assert "King of the hill" in desk.text
    assert "Beaten opponents 1 p04 6 2 10.50" in desk.text
    public = Client().get(f"/tournaments/{played.id}/").text
    assert "The points of all whom you finished above." in public
    assert "King of the hill at tables of 3" in Client().get(f"/tournaments/{played.id}/about/").text
    export = desk.client.get(f"/admin/tournaments/tournament/{played.id}/export/standings.csv")
    first = next(csv.DictReader(export.text.splitlines()))
    assert (first["Username"], first["Beaten opponents"]) == ("p04", "10.5")


def test_an_organiser_chooses_both_in_the_admin(extended, organiser):
    league = leagues.create_league(organiser, name="Club")
    desk = Desk(organiser).open("league", league.id).click("New tournament").click("Club night")
    assert "King of the hill" in desk.text
    desk.send({"stages.0.format": "king_of_the_hill", "tie_breaks_0": "beaten"}, name="Cup")
    tournament = Tournament.objects.get()
    assert tournament.stages.values_list("format", "rounds").get() == ("king_of_the_hill", 3)
    assert tournament.tie_breaks[0] == "beaten"


def test_it_is_previewed_takes_late_entries_and_leads_to_a_playoff(extended, event):
    cup = event(HILL | {"advance": 2}, KNOCKOUT, entries=5)
    assert [(one["tables"], one["byes"]) for one in cup.rows("preview/")[0]["rounds"]] == [([2, 2], 1)] * 2
    assert refusal(cup.patch(stages=[HILL | {"third_place": True}])) == "stages.0.third_place"
    cup.start().deal("p01")
    cup.enter("p06")
    cup.play_to_the_end()
    assert "p06" in [name for table in cup.seating(2) for name in table]
    assert ok(cup.get())["champion"]["players"] == ["p01"]


def test_they_change_nothing_for_a_tournament_that_does_not_choose_them(extended, event):
    cup = event(SWISS, entries=2).start()
    assert "beaten" not in ok(cup.get())["tie_breaks"]
    assert "beaten" not in ok(cup.get("bundle/"))["standings"][0]


def test_an_unknown_format_is_refused_by_name(event):
    assert refusal(event(SWISS, entries=0).patch(stages=[HILL])) == "stages.0.format"
    stage = StageRecord(Settings("king_of_the_hill", 2), (("a", "b"),))
    with pytest.raises(UnknownFormat, match="king_of_the_hill"):
        stages.seat_round(Competition(("a", "b"), (stage,)), 1, 1)


@isolate_apps("tournaments")
def test_one_declaration_gives_a_setting_its_form_field_and_its_api_field(monkeypatch):
    monkeypatch.setattr(settings, "_declared", [])
    exec(SETTING, {"models": models, **vars(settings)}, declared := {})
    model = type("Imagined", (models.Model,), {"__module__": "tournaments.models", **declared})
    in_form = form_field(settings.declared_settings(model)["late_entry"], model())
    assert (in_form.label, in_form.initial) == ("Late entries allowed", True)
    in_api = setting_fields(model)["late_entry"]
    assert in_api.help_text == f"Late entries allowed. {in_form.help_text}"
    assert not in_api.required
    assert in_api.run_validation(False) is False


def test_every_setting_is_in_the_form_and_the_api_and_is_fixed_as_declared(event, organiser):
    cup = event(SWISS, entries=2)
    declared = settings.declared_settings(Tournament)
    assert set(declared) <= set(ok(cup.get()))
    before = Desk(organiser).room(cup).click("Settings").html
    after = Desk(organiser).room(cup.start()).click("Settings").html
    for name in set(declared) - {"rules"}:
        field = rf'<\w+ [^>]*name="{name}(_0)?"[^>]*>'
        assert "disabled" not in re.search(field, before)[0]
        assert ("disabled" in re.search(field, after)[0]) == declared[name].fixed_at_start, name
