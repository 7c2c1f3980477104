from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone

from tests.support.tasks import run_commit_callbacks
from tongist.accounts.services import issue_token, logins, revoke_token
from tongist.core.streams import wakeups
from tongist.core.streams.feeds import stamps_of


@pytest.mark.parametrize(
    ("change", "left"),
    [("revoke", {"session"}), ("log out", {"token"}), ("new password", {"token"}), ("deactivate", set())],
)
def test_a_login_that_ends_wakes_its_streams_and_loses_its_stamp(client, ada, monkeypatch, change, left):
    client.force_login(ada)
    token, _ = issue_token(ada)
    both = {
        "token": logins.token_login(token),
        "session": logins.session_login(ada, client.session.session_key),
    }
    assert all(stamps_of(both.values()).values())
    run_commit_callbacks()
    woken = []
    monkeypatch.setattr(wakeups, "listeners", [woken.extend])
    if change == "revoke":
        revoke_token(ada, token.id)
    elif change == "log out":
        client.post("/logout/")
    elif change == "new password":
        ada.set_password("another long password")
        ada.save()
    else:
        ada.is_active = False
        ada.save()
    run_commit_callbacks()
    assert set(woken) == {login.topic for login in both.values()}
    assert {name for name, login in both.items() if stamps_of([login])[login]} == left


def test_a_session_that_ran_out_is_no_login(client, ada):
    client.force_login(ada)
    login = logins.session_login(ada, client.session.session_key)
    Session.objects.update(expire_date=timezone.now() - timedelta(seconds=1))
    assert stamps_of([login]) == {login: None}
