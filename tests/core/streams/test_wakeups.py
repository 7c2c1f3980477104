from django.db import transaction

from tests.support.tasks import run_commit_callbacks
from tongist.core.streams import wakeups


def test_only_what_was_committed_wakes_anything(db, monkeypatch):
    woken = []
    monkeypatch.setattr(wakeups, "listeners", [woken.extend])
    with transaction.atomic():
        wakeups.wake("rolled-back")
        transaction.set_rollback(True)
    wakeups.wake("kept")
    assert woken == []
    run_commit_callbacks()
    assert woken == ["kept"]
