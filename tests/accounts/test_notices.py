"""Services emit notices, and know no transport."""

import pytest

from tests.tournaments.events import SWISS, Event
from tongist.accounts.models import Mail
from tongist.accounts.services import notices
from tongist.accounts.services.notices import Notice
from tournaments.services.notify.notices import sweep


class Pigeons:
    carries_secrets = False

    def __init__(self):
        self.flown = []

    def is_set_up(self):
        return True

    def queue(self, emitted):
        self.flown += emitted
        return len(emitted)

    def told_since(self, kind, since):
        return []


@pytest.fixture
def pigeons(monkeypatch):
    monkeypatch.setattr(notices, "_transports", list(notices._transports))
    notices.register(transport := Pigeons())
    return transport


def test_another_transport_is_told_of_tables_and_announcements_with_no_mail_server(
    api, run_tasks, organiser, pigeons
):
    cup = Event(api, run_tasks, organiser, [SWISS], 2).start()
    cup.do("announcements/", subject="Tea", text="At four")
    sweep()
    assert sorted((notice.user.username, notice.kind) for notice in pigeons.flown) == [
        (name, kind) for name in ("p01", "p02") for kind in ("announcement", "table")
    ]
    assert pigeons.flown[0].link.endswith(f"/{cup.id}/")
    assert not Mail.objects.exists()


def test_a_transport_that_is_not_trusted_gets_no_way_into_an_account(ada, pigeons):
    notices.emit([Notice(ada, "account", "Reset", "key=1", secret=True), Notice(ada, "table", "Table", "3")])
    assert [notice.subject for notice in pigeons.flown] == ["Table"]
