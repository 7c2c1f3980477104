"""What goes wrong at real events, and how an organiser gets out of it."""

from datetime import datetime, timedelta

import pytest
from django.utils import timezone

from tests.tournaments.events import KNOCKOUT, SWISS, account, ok, refusal
from tournaments.models import Table, Tournament
from tournaments.services.entries import invitations


def in_days(days):
    return (timezone.now() + timedelta(days=days)).replace(microsecond=0)


def test_a_withdrawal_from_a_published_round_gives_nobody_a_second_bye(event, clock):
    cup = event(SWISS, entries=7, first_round_at=in_days(0).isoformat(), days_between_rounds=7).start()
    ((rested,),) = [table for table in cup.seating(1) if len(table) == 1]
    cup.play_games()
    (opponent,) = set(cup.table_of(rested)["players"]) - {rested}
    cup.do(cup.entry(opponent) + "withdraw/")
    assert [len(table) for table in cup.seating(2)] == [2, 2, 2]
    assert opponent not in [name for table in cup.seating(2) for name in table]


def test_a_first_round_long_past_stops_the_start(event):
    cup = event(SWISS, first_round_at=in_days(-300).isoformat())
    assert refusal(cup.post("start/")) == "first_round_at"


def test_a_round_whose_day_has_gone_takes_the_next_weeks(event, clock):
    first = in_days(0)
    cup = event(SWISS, first_round_at=first.isoformat(), days_between_rounds=7).start()
    cup.deal("p01"), cup.deal("p02")
    cup.do("pause/")
    clock.advance(timedelta(days=8))
    cup.do("resume/")
    cup.play_games()
    assert datetime.fromisoformat(cup.table_of("p01")["starts_at"]) == first + timedelta(days=14)


def test_a_walk_in_is_imported_as_a_reserve_and_comes_in(event):
    cup = event(KNOCKOUT).start()
    cup.do("roster/", text="name,username\nNew Person,newbie")
    assert {row["player"]: row["status"] for row in cup.rows("entries/")}["newbie"] == "waiting"
    cup.do(cup.entry("p04") + "substitute/", joining="newbie")
    assert cup.table_of("p01")["players"] == ["p01", "newbie"]


@pytest.mark.slow
def test_a_paused_event_closes_unless_cards_have_been_dealt(event):
    cup = event(SWISS).start()
    cup.play_games()
    assert refusal(cup.post("close/")) == "tables_playing"
    cup.do("pause/")
    assert cup.do("close/")["status"] == "finished"
    assert sorted(cup.points().values()) == [0, 0, 3, 3]

    dealt = event(SWISS).start()
    dealt.deal("p01")
    dealt.do("pause/")
    assert refusal(dealt.post("close/")) == "tables_playing"


@pytest.mark.slow
def test_an_excuse_can_be_taken_back(event):
    cup = event({**SWISS, "table_size": 4}).start()
    table, entry = cup.table("p01"), cup.entry_id("p04")
    cup.do(table + "excuse/", entry=entry, reason="Ill")
    assert cup.game_of("p01").seats.count() == 3
    cup.do(table + "unexcuse/", entry=entry)
    assert cup.game_of("p01").seats.count() == 4
    assert refusal(cup.post(table + "unexcuse/", entry=entry)) == "entry"


def test_an_unclaimed_account_takes_a_later_address_and_a_mended_name(event):
    cup = event(SWISS, entries=0)
    cup.do("roster/", text="name,username\nJhon Typo,john")
    cup.do("roster/", text="name,username,email\nJhon Typo,john,john@example.org")
    ok(cup.patch(cup.entry("john"), name="John Typo"))
    assert (account("john").email, account("john").display_name) == ("john@example.org", "John Typo")


def test_a_claimed_account_takes_neither(event, ada):
    cup = event(SWISS, entries=0)
    cup.do("roster/", text="name,username,email\nSomeone,ada,thief@example.org")
    ok(cup.patch(cup.entry("ada"), name="Renamed"))
    assert (account("ada").email, account("ada").display_name) == ("", "")


def test_no_link_is_given_to_an_account_that_another_league_has_entered(event):
    ours = event(SWISS, entries=0)
    ours.do("roster/", text="name,username\nSam,sam")
    assert invitations.unclaimed(Tournament.objects.get(id=ours.id)).count() == 1
    other = ok(ours.client("organiser").post("/api/v1/leagues/", {"name": "Other"}))
    event(SWISS, entries=0, league=other["id"]).enter("sam")
    assert invitations.unclaimed(Tournament.objects.get(id=ours.id)).count() == 0


@pytest.mark.slow
def test_a_result_form_that_was_overtaken_saves_nothing(event, client, organiser):
    cup = event(SWISS, over_the_board=True).start()
    first, second = cup.table_of("p01")["players"]
    table = Table.objects.get(id=cup.table_of("p01")["id"])
    page = f"/admin/tournaments/tournament/{cup.id}/table/{table.id}/result/"
    client.force_login(organiser)
    seq = client.get(page).context["seen"].seq
    ok(cup.type_result((first, 1), (second, 2)))
    places = {f"place-{cup.entry_id(first)}": 2, f"place-{cup.entry_id(second)}": 1}
    assert "changed since you looked" in client.post(page, {**places, "source": "walkover", "seq": seq}).text
    assert table.sides.get(entry=cup.entry_id(first)).place == 1


def test_the_preview_says_how_many_pairs_never_meet(event):
    (stage,) = event({"format": "round_robin", "table_size": 4, "rounds": 1}, entries=8).rows("preview/")
    assert (stage["repeats"], stage["unmet"]) == (0, 16)
