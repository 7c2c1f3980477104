import json
from datetime import timedelta

import pytest
from django.utils import timezone

from tests.tournaments.events import KNOCKOUT, SWISS, account, ok, refusal
from tests.tournaments.reporting.nights import FOURS, OPTIONS, Board
from tournaments.audit.judging import Judge, LogFault
from tournaments.log import lines
from tournaments.models import ApartPair, Away, Entry, LogLine, Tournament
from tournaments.services.audit.log import tournament_faults
from tournaments.services.base import log
from tournaments.services.lifecycle.rebuilding import rebuild
from tournaments.services.reports.attention import needs_of

ROUND_ROBIN = {"format": "round_robin", "table_size": 2}


def say(cup, name, *rounds, by=None, **body):
    return cup.post(cup.entry(name) + "away/", by or name, rounds=list(rounds), **body)


def seated(cup, round_, stage=1):
    return {name for table in cup.seating(round_, stage) for name in table}


def judged(cup, *forged):
    """The kinds of override in a log that holds, with the rows agreeing."""
    assert not list(tournament_faults(Tournament.objects.get(id=cup.id)))
    judge = Judge()
    for logged in log.checked_lines(cup.id):
        judge.read(logged)
    for line in forged:
        judge.read(logged._replace(seq=judge.seq + 1, line=line))
    return [override.kind for override in judge.overrides]


def body_of(response):
    return b"".join(response.streaming_content) if response.streaming else response.content


def next_week():
    return (timezone.now() + timedelta(days=7)).isoformat()


def test_with_default_settings_a_player_misses_a_swiss_round(event):
    cup = event(SWISS, entries=5)
    assert ok(say(cup, "p01", 2, 3))["left"] == 0
    assert refusal(say(cup, "p01", 1, 2, 3)) == "too_many_rounds_away"
    assert refusal(say(cup, "p01", 4)) == "rounds"
    assert refusal(say(cup, "p01", 2, by="p02")) == "forbidden"
    cup.start()
    assert refusal(say(cup, "p01", 1)) == "already_started"
    assert ok(say(cup, "p01", 2)) == ok(say(cup, "p01", 2)) == ok(cup.get(cup.entry("p01") + "away/"))
    cup.play_games()
    assert seated(cup, 2) == {"p02", "p03", "p04", "p05"}
    assert ok(say(cup, "p01"))["rounds"] == [2]
    cup.play_to_the_end()
    assert cup.points()["p01"] == 6
    assert judged(cup) == []
    assert refusal(cup.get("bundle/")) == "bundle_unsupported"


@pytest.mark.parametrize(("choice", "points"), [("nothing", 0), ("last", 1), ("average", 2.5)])
def test_a_round_away_earns_what_the_organiser_chose(event, choice, points):
    cup = event({**ROUND_ROBIN, "rounds": 1}, entries=4, away_points=choice, place_points=[4, 1])
    ok(say(cup, "p01", 1, by="organiser"))
    cup.start().play_to_the_end()
    (bye,) = (table[0] for table in cup.seating(1) if len(table) == 1)
    assert (cup.points()["p01"], cup.points()[bye]) == (points, 4)
    row = next(row for row in json.loads(body_of(cup.get("proof/")))["standings"] if row["away"])
    assert (row["entry"], float(row["points"])) == (cup.entry_id("p01"), points)
    assert b"Points while away" in body_of(cup.get("exports/standings/csv/"))
    assert judged(cup) == ["away"]


def test_a_published_round_gives_up_a_seat_and_only_the_organiser_gives_it_back(event):
    cup = event(ROUND_ROBIN, entries=4, first_round_at=next_week()).start()
    before = cup.seating(1)
    ok(say(cup, "p01", 1))
    assert cup.seating(1) == [[name for name in table if name != "p01"] for table in before]
    assert refusal(say(cup, "p01")) == "already_seated"
    assert refusal(say(cup, "p01", seat_again=True)) == "forbidden"
    ok(say(cup, "p01", by="organiser", seat_again=True))
    assert cup.seating(1) == before
    judged(cup)


@pytest.mark.parametrize("draft", [False, True])
def test_a_swiss_round_that_waits_is_paired_again_with_no_second_bye(event, draft):
    cup = event(SWISS, entries=5, first_round_at=next_week(), draft_rounds=draft).start()
    ok(say(cup, "p01", 1))
    if draft:
        cup.do(cup.round() + "publish/")
    assert (seated(cup, 1), len(cup.seating(1))) == ({"p02", "p03", "p04", "p05"}, 2)
    assert judged(cup) == []


def test_each_stage_has_its_own_rounds_and_a_bracket_has_none(event):
    cup = event(
        {**SWISS, "rounds": 1, "advance": 3}, {**SWISS, "rounds": 1, "advance": 2}, KNOCKOUT, entries=3
    )
    assert refusal(say(cup, "p01", 1, stage=3)) == "not_in_a_bracket"
    ok(say(cup, "p01", 1, stage=2))
    cup.start().play_to_the_end()
    assert ("p01" in seated(cup, 1), seated(cup, 1, stage=2)) == (True, {"p02", "p03"})
    judged(cup)


def test_a_leaver_earns_nothing_for_later_rounds_away(event):
    cup = event(SWISS, entries=5, away_points="average").start()
    ok(say(cup, "p04", 2, 3))
    ok(cup.post(cup.entry("p04") + "withdraw/", "p04"))
    cup.run_tasks()
    cup.play_to_the_end()
    assert cup.points()["p04"] == 0
    judged(cup)


def test_a_log_cannot_claim_a_played_round_as_away_or_no_shows_that_never_were(event):
    cup = event(SWISS, entries=4, no_show_limit=2).start()
    cup.play_games()
    entry, by = cup.entry_id("p04"), str(account("p04").id)
    for forged in (
        lines.AwaySet(entry, 1, (1,), by=by),
        lines.NoShowsWarned(entry, 1),
        lines.EntryWithdrawn(entry, 2),
    ):
        with pytest.raises(LogFault):
            judged(cup, forged)


def finish_round(cup, absent):
    for table in cup.rows("tables/"):
        if table["status"] == "playing":
            came = [name for name in table["players"] if name != absent]
            places = [(name, came.index(name) + 1 if name in came else None) for name in table["players"]]
            ok(cup.type_result(*places, table=f"tables/{table['id']}/"))


@pytest.mark.slow
def test_repeated_no_shows_are_warned_and_then_withdrawn(event, monkeypatch):
    told = []
    monkeypatch.setattr("tournaments.services.play.no_shows.emit", told.extend)
    cup = event({**SWISS, "rounds": 5}, entries=6, over_the_board=True, no_show_limit=2).start()
    entry, first = cup.entry("p06"), cup.table("p06")
    finish_round(cup, "p06")
    assert ok(cup.get(entry + "away/"))["warned"]
    cup.do(first + "excuse/", entry=cup.entry_id("p06"), reason="Was ill")
    assert not ok(cup.get(entry + "away/"))["warned"]
    finish_round(cup, "p06")
    last = cup.table("p06")
    finish_round(cup, "p06")
    assert (ok(cup.get(entry))["status"], "p06" in seated(cup, 4)) == ("withdrawn", False)
    assert [str(one.subject) for one in told] == [
        *["Cup: one more no-show withdraws you"] * 2,
        "Cup: you are withdrawn for not coming",
    ]
    assert "withdrawal" not in judged(cup)
    cup.do(last + "excuse/", entry=cup.entry_id("p06"), reason="Was ill")
    assert "readmit" in [need.kind for need in needs_of(Tournament.objects.get(id=cup.id))]
    assert cup.do(entry + "admit/")["status"] == "entered"
    judged(cup)


def test_clubs_come_from_the_roster_and_stay_out_of_the_log(event):
    cup = event(SWISS, entries=0, keep_clubs_apart=True)
    plan = cup.do(
        "roster/", text="Name,Club\nAda,Rooks\nBen,Owls\nCyd,owls\nDee,ROOKS \nEve,none\nFay,#N/A\n"
    )
    assert [row["club"] for row in plan["rows"]] == ["Rooks", "Owls", "owls", "ROOKS", "", ""]
    cup.do("roster/", text="Name,Club\nEve,Rooks\n")
    ids = {row["name"]: row["id"] for row in cup.rows("entries/")}
    cup.do("apart/", first=ids["Ada"], second=ids["Fay"])
    cup.start()
    for table in Tournament.objects.get(id=cup.id).tables.all():
        one, other = (side.entry for side in table.sides.all())
        assert one.club.lower() != other.club.lower()
        assert {one.name, other.name} != {"Ada", "Fay"}
    assert ok(cup.get("apart/outlook/"))["warning"] == ""
    assert not LogLine.objects.filter(text__icontains="rooks").exists()
    assert judged(cup) == []
    assert b"Rooks" in body_of(cup.get("exports/seatings/csv/"))


def test_the_preview_and_the_draft_say_when_they_cannot_be_kept_apart(event):
    cup = event(SWISS, entries=4, keep_clubs_apart=True, draft_rounds=True)
    for name in ("p01", "p02", "p03"):
        ok(cup.patch(cup.entry(name), club="Rooks"))
    assert "3 entries, for 2 tables" in ok(cup.get("apart/outlook/"))["warning"]
    cup.start()
    assert "meet at table" in ok(cup.get("apart/outlook/"))["warning"]
    ok(cup.patch(cup.entry("p03"), club=""))
    assert ok(cup.get("apart/outlook/"))["warning"] == ""


def test_rebuilding_brings_it_all_back(event):
    cup = event(SWISS, entries=4)
    ok(say(cup, "p01", 2))
    ok(cup.patch(cup.entry("p01"), club="Rooks"))
    cup.do("apart/", first=cup.entry_id("p01"), second=cup.entry_id("p04"))
    Away.objects.all().delete()
    ApartPair.objects.all().delete()
    Entry.objects.update(club_number=None)
    assert len(rebuild(cup.id)) == 3
    judged(cup)


def test_letting_in_holds_although_a_table_was_missed_meanwhile(event):
    cup = event({**SWISS, "rounds": 4}, over_the_board=True, no_show_limit=2).start()
    finish_round(cup, "p04")
    cup.do(cup.entry("p04") + "withdraw/")
    finish_round(cup, "p04")
    assert cup.do(cup.entry("p04") + "admit/")["status"] == "entered"
    judged(cup)


def test_an_absence_in_a_players_report_is_a_no_show(event):
    cup = event(FOURS, no_show_limit=2, **OPTIONS).start()
    board = Board(cup)
    board.settle((210, 150, 90, None))
    assert ok(cup.get(f"entries/{board.entries[3]}/away/"))["warned"]
    judged(cup)
