"""The admin's forms mean the same in every language."""

from datetime import UTC, datetime
from decimal import Decimal

import pytest

from games.translation import Phrase
from tests.tournaments.admin.desk import FormReader
from tests.tournaments.admin.test_disputes import overturn
from tests.tournaments.events import KNOCKOUT, SWISS, ok
from tests.tournaments.services.refereeing import game_at
from tongist.core import languages
from tournaments.formats.registry import FORMATS
from tournaments.formats.table_labels import label_phrase
from tournaments.formats.values import Settings
from tournaments.models import Penalty, Round, Ruling, Stage, Table, Tournament


def speaking(desk, language):
    desk.client.defaults["HTTP_ACCEPT_LANGUAGE"] = language
    return desk


@pytest.mark.parametrize(
    ("language", "half", "shown"),
    [("es", "1,5", "3; 1,5; 0"), ("es", "1.5", "3; 1,5; 0"), ("fil", "1.5", "3, 1.5, 0")],
)
def test_settings_are_read_as_typed_and_save_unchanged(event, desk, language, half, shown):
    cup = event(SWISS, entries=0)
    speaking(desk, language).room(cup, "settings").send(
        place_points=f"3 {half} 0", start_seconds_0=half, first_round_at="2031-07-06T23:55"
    )
    saved = Tournament.objects.get()
    assert (saved.place_points, saved.start_seconds) == (["3", "1.5", "0"], 90)
    assert saved.first_round_at == datetime(2031, 7, 6, 23, 55, tzinfo=saved.league.zone).astimezone(UTC)

    before = Tournament.objects.values().get(), saved.journal.count()
    drawn = FormReader(desk.room(cup, "settings").html).values
    assert (drawn["place_points"], drawn["first_round_at"]) == ([shown], ["2031-07-06T23:55"])
    assert "errornote" not in desk.send().html
    assert (Tournament.objects.values().get(), saved.journal.count()) == before


def test_a_penalty_takes_a_decimal_comma_in_spanish(event, desk):
    cup = event(SWISS, entries=2, over_the_board=True).start()
    speaking(desk, "es").open("entry_penalise", cup.id, cup.entry_id("p01"))
    assert 'type="number"' not in desk.html
    desk.send(points="1,5", reason="Tarde")
    assert Penalty.objects.get().points == Decimal("1.5")
    assert "<td>1,50</td>" in desk.room(cup, "penalties").html


@pytest.mark.slow
def test_a_correction_is_previewed_in_one_language_and_made_in_another(event, desk):
    cup = event(KNOCKOUT, over_the_board=True).start()
    table = cup.table_of("p01")
    ok(cup.type_result(("p01", 1), ("p04", 2)))
    ok(cup.type_result(("p02", 1), ("p03", 2)))
    places = {f"place-{cup.entry_id('p04')}": 1, f"place-{cup.entry_id('p01')}": 2}
    speaking(desk, "es").open("table_result", cup.id, table["id"]).send(places, later_tables="replay")
    assert 'name="previewed"' in desk.html
    speaking(desk, "fil").send()
    assert cup.seating(2) == [["p02", "p04"]]
    assert set(Table.objects.values_list("label", flat=True)) == {"Semi-final", "Final"}


@pytest.mark.slow
def test_a_ruling_is_previewed_in_one_language_and_made_in_another(event, desk):
    cup = event(KNOCKOUT).start()
    cup.play_games()
    overturn(desk.open("game_rule", cup.id, game_at("p04").id))
    speaking(desk, "es").send(confirm="")
    assert Ruling.objects.get().kind == "set_places"


def test_a_draft_is_seen_in_one_language_and_published_in_another(event, desk):
    cup = event(KNOCKOUT, draft_rounds=True).start()
    speaking(desk, "es").open("round_publish", cup.id, Round.objects.get().id)
    speaking(desk, "en").send()
    assert Round.objects.get().published


@pytest.mark.parametrize("name", ["knockout", "double_elimination"])
def test_every_label_of_a_bracket_has_a_phrase(name):
    for table in FORMATS[name].lay_out(Settings(name, 2, third_place=True), 32):
        words = label_phrase(table.label)
        assert (words.parts, words.english) == (None, table.label)


def test_a_label_that_is_not_ours_reads_as_it_is():
    assert str(label_phrase("Hill {top} 2")) == "Hill {top} 2"


def test_made_up_names_follow_their_reader():
    round_ = Round(stage=Stage(number=2, format="knockout"), number=3)
    named = (round_, round_.stage, Table(number=4), Table(label="Losers' round 2"))
    stored = [one.name_phrase.stored() for one in named]
    with languages.override("es"):
        read = [str(Phrase.from_stored(one)) for one in stored]
    assert read == ["ronda 3 de la fase 2", "Fase 2: Eliminatoria", "Mesa 4", "Ronda 2 de perdedores"]
