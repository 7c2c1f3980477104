import pytest
from django.urls import reverse

from games.models import Seat
from tests.support.tasks import run_commit_callbacks
from tests.tournaments.admin.desk import Desk, staff_member
from tests.tournaments.events import KNOCKOUT
from tournaments.audit.bundle import TIE_BREAKS
from tournaments.models import AuditRun
from tournaments.services.audit import runs


@pytest.mark.slow
def test_an_auditor_asks_for_an_audit_and_reads_its_findings(event):
    cup = event(KNOCKOUT).start()
    desk = Desk(staff_member(cup, "auditor")).open("league", cup.league).click("Audit")
    assert "Waiting for a worker" in desk.send(times=2).text
    assert (desk.client.get(desk.url)["Refresh"], AuditRun.objects.count()) == ("2", 1)
    cup.run_tasks()
    assert "No faults found" in desk.visit(desk.url).text

    game = cup.game_of("p01")
    Seat.objects.filter(game=game, number=0).update(score=50)
    desk.send()
    cup.run_tasks()
    assert f"Game {game.id}: the 1st seat differs from the events in score" in desk.visit(desk.url).text
    assert desk.client.post(reverse("admin:audit")).status_code == 403


def test_a_superuser_audits_everything_even_if_the_task_is_lost(event, ada, clock, enqueued):
    cup = event(KNOCKOUT).start()
    ada.is_superuser = True
    ada.save()
    Seat.objects.update(score=50)
    desk = Desk(ada).open("index").click("Audit").send()
    run_commit_callbacks()
    enqueued.clear()
    clock.advance(runs.SILENCE.total_seconds() + 1)
    runs.sweep()
    cup.run_tasks()
    assert "4 faults found" in desk.visit(desk.url).text


def test_a_bundle_that_cannot_be_written_is_explained(desk, event, monkeypatch):
    cup = event({"format": "knockout", "table_size": 2})
    monkeypatch.setattr("tournaments.audit.bundle.TIE_BREAKS", TIE_BREAKS[:-1])
    desk.room(cup, "exports").click("Download the bundle")
    assert "cannot describe the tie-break seed." in desk.text
    assert "Signed bundle" in desk.text
