from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from tests.tournaments.events import SWISS, Event, account
from tests.tournaments.roster.files import csv_rows
from tongist.accounts.models import Mail
from tongist.accounts.services import create_account, issue_token, set_league_staff
from tournaments.models import JournalEntry

ROSTER = "name,email\nAda,ada@example.org\nBen"
PASSWORD = {"new_password1": "a long secret 7", "new_password2": "a long secret 7"}


@pytest.fixture
def cup(event):
    return event(SWISS, entries=0)


def links(event):
    return {row["username"]: row["link"] for row in event.do("invitations/")["results"]}


def test_the_mailed_link_survives_exports_and_works_once(cup, settings, client):
    settings.MAIL_SERVER = {"EMAIL_HOST": "127.0.0.1"}
    cup.do("roster/", text=ROSTER)
    link = links(cup)["ada"]
    assert link in Mail.objects.get().body
    assert csv_rows(cup.post("invitations/csv/"))[1][:4] == ["Ada", "ada", "ada@example.org", link]
    assert client.post(link, PASSWORD).status_code == 302
    assert client.get(link).status_code == 410
    assert list(links(cup)) == [row["username"] for row in cup.rows("invitations/")] == ["ben"]
    assert JournalEntry.objects.filter(action="invitations_exported").count() == 3


def test_a_link_lasts_weeks_and_a_lapsed_one_stays_dead(cup, client):
    cup.do("roster/", text=ROSTER)
    old = links(cup)["ben"]
    with time_machine.travel(timezone.now() + timedelta(weeks=5)):
        assert client.get(old).status_code == 200
    with time_machine.travel(timezone.now() + timedelta(weeks=7)):
        new = links(cup)["ben"]
        assert (client.get(old).status_code, client.get(new).status_code) == (410, 200)
        assert links(cup)["ben"] == new


def test_a_known_account_gets_no_link(cup):
    create_account("lovelace", email="ada@example.org")
    create_account("ben")
    assert cup.do("roster/", text="name,email,username\nAda,ada@example.org\nBen,,ben")["added"] == 2
    assert links(cup) == {}


def test_another_leagues_new_account_gets_no_link(cup, api, run_tasks):
    other = Event(api, run_tasks, create_account("rival", organiser=True), [SWISS], 0)
    other.do("roster/", by="rival", text=ROSTER)
    cup.do("roster/", text=ROSTER)
    assert list(links(cup)) == ["ben2"]


@pytest.mark.parametrize("use", [issue_token, lambda user: set_league_staff(user, True)])
def test_an_account_in_use_gets_no_link(cup, use):
    cup.do("roster/", text=ROSTER)
    use(account("ada"))
    assert list(links(cup)) == ["ben"]
