"""Every address of the admin's tournaments and games, for each role. A new one fails until it is listed."""

import re

import pytest
from django.contrib import admin
from django.db import transaction
from django.urls import URLResolver, reverse

from games.models import Event as GameEvent
from tests.tournaments.admin.desk import Desk, staff_member
from tests.tournaments.events import SWISS
from tests.tournaments.services.refereeing import dispute
from tongist.accounts.services import create_account
from tournaments.models import JournalEntry, Penalty, Role, Round, Tournament
from tournaments.services.leagues import leagues, seasons
from tournaments.services.webhooks import managing

PAGES = {
    Role.OWNER: "league_settings league_look league_set_role league_remove_staff"
    " league_webhooks webhook_add webhook webhook_settings"
    " webhook_on webhook_off webhook_secret webhook_delete",
    Role.ORGANISER: """
        league_new_season season_settings season_end season_add_division
        season_copy season_repeat season_stop_repeat tournament_copy tournament_repeat tournament_stop_repeat
        division_rename division_remove division_place division_take_out
        tournaments_tournament_add tournament_enter tournament_enter_division tournament_import
        tournament_add_bots tournament_stages
        tournament_invitations tournament_start tournament_pause tournament_resume tournament_close
        tournament_cancel tournament_announce round_publish round_swap round_seat_again round_reschedule
        entry_change entry_admit entry_withdraw entry_disqualify entry_reinstate entry_substitute
        entry_away apart_add apart_remove
        tournament_poster tournament_private_slips entry_private_slip entry_replace_link
        dispute_name_referee""",
    Role.REFEREE: """
        league_fair_play
        entry_check_in entry_check_out entry_penalise penalty_revoke dispute_rule game_rule
        table_pause table_resume table_add_time table_reschedule table_excuse table_unexcuse
        table_report dispute_dismiss table_result""",
    Role.AUDITOR: """
        league league_audit league_staff league_journal league_ratings season season_export
        tournament_apart table_offers
        dispute tournament_disputes tournament_hall round_slips
        tournaments_tournament_change tournament_entries tournament_standings tournament_bracket
        tournament_penalties tournament_announcements tournament_journal tournament_exports
        tournament_export tournament_bundle tournament_proof tournament_settings games_game_change""",
}
NEEDS = {name: role for role, names in PAGES.items() for name in names.split()}
POST_NEEDS = {
    "dispute": Role.REFEREE,
    "tournament_settings": Role.ORGANISER,
    "league_ratings": Role.ORGANISER,
}
# The status of an empty POST, and whether it writes. Any other page shows itself, and writes nothing.
ACTS_AT_ONCE = """
    apart_remove
    entry_withdraw league_ratings league_remove_staff penalty_revoke table_pause table_reschedule
    tournament_pause webhook_off webhook_delete"""
HAS_NOTHING_TO_DO = """
    league_look season_stop_repeat tournament_stop_repeat webhook webhook_settings
    division_place entry_admit entry_away league_audit round_publish table_resume tournament_resume"""
GET_ONLY = "tournament_export"
EMPTY_POST = (
    dict.fromkeys(ACTS_AT_ONCE.split(), (302, True))
    | dict.fromkeys(HAS_NOTHING_TO_DO.split(), (302, False))
    | {GET_ONLY: (405, False), "webhook_secret": (200, True)}
)
LISTS = {"disputes", "tournaments_tournament_changelist", "games_game_changelist"}
# These belong to no league, or are Django's own, and must only give nothing away.
OTHERS = {"audit", "league_add", "games_game_add", "games_game_delete", "games_game_history"}


def patterns(resolvers, prefix=""):
    for pattern in resolvers:
        if isinstance(pattern, URLResolver):
            yield from patterns(pattern.url_patterns, prefix + str(pattern.pattern))
        elif pattern.name and prefix.startswith(("tournaments/", "games/")):
            yield pattern


@pytest.fixture
def cup(event, organiser, ben):
    league = leagues.create_league(organiser, name="Hidden league")
    division = seasons.create_season(organiser, league, ["Top"], name="Spring").divisions.get()
    seasons.place_members(organiser, division, [ben])
    cup = event(SWISS, league=league.id, division=division.id, name="Hidden cup")
    # For a pair that seats nobody, since the bundle cannot tell of one that does.
    cup.do(f"entries/{cup.enter('p05')['id']}/withdraw/")
    cup.start()
    cup.do("penalties/", entry=cup.entry_id("p01"), points=1, reason="Late")
    return cup


@pytest.fixture
def addresses(cup):
    tournament = Tournament.objects.get()
    ids = {
        "league": tournament.league_id,
        "season": tournament.division.season_id,
        "division": tournament.division_id,
        "tournament": tournament.id,
        "staff_id": tournament.league.staff.get().id,
        "entry_id": cup.entry_id("p01"),
        "table_id": cup.table_of("p01")["id"],
        "round_id": Round.objects.get().id,
        "penalty_id": Penalty.objects.get().id,
        "pair_id": cup.do("apart/", first=cup.entry_id("p01"), second=cup.entry_id("p05"))["id"],
        "object_id": cup.game_of("p01").id,
        "game_id": cup.game_of("p01").id,
        "dispute": dispute("p01").id,
        "webhook_id": managing.create(cup.organiser, tournament.league, url="https://hooks.invalid/").id,
        "what": "standings",
        "kind": "csv",
    }
    found = {}
    for pattern in patterns(admin.site.get_urls()):
        owner = str(pattern.pattern).partition("/")[0]
        values = {name: ids[owner if name == "id" else name] for name in pattern.pattern.converters}
        found[pattern.name] = reverse(f"admin:{pattern.name}", kwargs=values)
    found["tournaments_tournament_add"] += f"?league={tournament.league_id}&preset=knockout"
    assert set(found) == {*NEEDS, *LISTS, *OTHERS}
    return found


def attempt(desk, method, address):
    """The response, and whether anything was written. It is then undone."""
    with transaction.atomic():
        before = JournalEntry.objects.count(), GameEvent.objects.count()
        response = getattr(desk.client, method)(address)
        wrote = before != (JournalEntry.objects.count(), GameEvent.objects.count())
        transaction.set_rollback(True)
    return response, wrote


@pytest.mark.slow
@pytest.mark.parametrize("role", Role)
def test_a_role_reaches_its_own_pages_and_is_linked_to_no_others(cup, addresses, role):
    desk = Desk(staff_member(cup, role))
    barred = {addresses[name].partition("?")[0] for name in NEEDS if role not in NEEDS[name].and_above}
    for name, needed in NEEDS.items():
        response, wrote = attempt(desk, "get", addresses[name])
        assert (response.status_code, wrote) == (200 if role in needed.and_above else 403, False), name
        assert not barred & set(re.findall(r'(?:href|action)="([^"?]*)', response.text)), name
        assert not re.search(r"<script(?![^>]* src=)|<style|\sstyle=|\son[a-z]+=", response.text), name

        response, wrote = attempt(desk, "post", addresses[name])
        if role in POST_NEEDS.get(name, needed).and_above:
            assert (response.status_code, wrote) == EMPTY_POST.get(name, (200, False)), name
            assert not (wrote and role == Role.AUDITOR), name
        else:
            assert (response.status_code, wrote) == (403, False), name


@pytest.mark.slow
@pytest.mark.parametrize("superuser", [False, True])
def test_another_leagues_owner_finds_nothing(cup, addresses, superuser):
    rival = create_account("rival", organiser=True)
    rival.is_superuser = superuser
    rival.save()
    leagues.create_league(rival, name="Rival league")
    desk = Desk(rival)
    queries = ["?q=Hid", "?q=p0", "?status=running", "?status__exact=waiting", "?q=%00&page=-1"]
    searches = [addresses[name] + query for name in LISTS for query in queries]
    for address in [reverse("admin:index"), *addresses.values(), *searches]:
        for method in ("get", "post"):
            response, wrote = attempt(desk, method, address)
            assert not wrote, address
            assert not re.search("Hidden|p01|Spring", response.text), address
            if address in map(addresses.get, NEEDS):
                expected = 405 if (method, address) == ("post", addresses[GET_ONLY]) else 404
                assert response.status_code == expected, address


@pytest.mark.slow
def test_a_row_is_not_reached_through_ones_own_tournament(cup, addresses, event):
    theirs = event(SWISS, league=leagues.create_league(cup.organiser, name="Other").id)
    desk = Desk(staff_member(theirs, "owner"))
    rows = [name for name in NEEDS if name.startswith(("entry_", "table_", "round_", "penalty_", "game_"))]
    for name in [*rows, "league_remove_staff", "webhook", "webhook_delete"]:
        address = addresses[name].replace(cup.id, theirs.id).replace(cup.league, theirs.league)
        assert desk.client.post(address).status_code == 404, name


@pytest.mark.slow
def test_a_player_is_sent_to_the_login_page(addresses, ada):
    desk = Desk(ada)
    for address in addresses.values():
        assert desk.client.post(address).url.startswith(reverse("admin:login")), address


def test_staff_find_their_own_by_search_and_filter(cup, desk):
    name = "tournaments_tournament_changelist"
    assert "Hidden cup" in desk.open(name, query="?q=hid&status=running").text
    assert "Hidden cup" not in desk.open(name, query="?status=open").text
    assert "p01" in desk.open("games_game_changelist", query="?q=p0&status__exact=waiting").text
    assert "Hidden cup Running" in desk.open("index").text
