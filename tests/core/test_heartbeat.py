from datetime import UTC, datetime, timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone

from tests.support.processes import wait_until
from tongist.core import heartbeat
from tongist.core.db.transactions import write_transaction
from tongist.core.models import Heartbeat, Outage


def second(number):
    return datetime(2030, 1, 1, tzinfo=UTC) + timedelta(seconds=number)


@pytest.fixture
def beat_at(db, monkeypatch):
    def beat(*seconds):
        for number in seconds:
            monkeypatch.setattr(timezone, "now", lambda number=number: second(number))
            heartbeat.beat()

    return beat


def test_only_a_gap_over_five_seconds_is_an_outage(beat_at):
    beat_at(0, 5, 10.5, 11, 60)
    assert heartbeat.outages_since(second(0)) == [(second(5), second(10.5)), (second(11), second(60))]
    assert heartbeat.outages_since(second(10.5)) == [(second(11), second(60))]


def test_a_host_whose_clock_is_behind_invents_no_outage(beat_at):
    beat_at(100, 90, 101)
    assert not Outage.objects.exists()


def test_outages_are_taken_once(beat_at, django_assert_num_queries):
    beat_at(0, 10)
    assert heartbeat.take_new_outages()
    with django_assert_num_queries(1):
        assert not heartbeat.take_new_outages()
    beat_at(20)
    assert heartbeat.take_new_outages()


def test_with_no_web_process_ever_all_time_counts(db):
    assert heartbeat.served_until(second(0))


def test_a_worker_waits_for_a_beat(beat_at):
    beat_at(0, 1)
    assert heartbeat.served_until(second(1))
    assert not heartbeat.served_until(second(1.1))


def test_a_web_process_beats_for_itself(transactional_db):
    with heartbeat.beating(), write_transaction():
        assert heartbeat.served_until(timezone.now())
    assert not heartbeat.served_until(timezone.now())


def test_downtime_is_on_record_as_soon_as_serving_starts(transactional_db):
    stopped = timezone.now() - timedelta(minutes=3)
    Heartbeat.objects.create(pk=heartbeat.THE_ROW, at=stopped)
    with heartbeat.beating():
        assert Outage.objects.get().started_at == stopped


def test_beating_resumes_after_a_database_error(transactional_db, monkeypatch, settings, caplog):
    def fail():
        raise OperationalError("the disk is full")

    settings.EMBEDDED = False
    monkeypatch.setattr(heartbeat, "beat", fail)
    with heartbeat.beating():
        monkeypatch.undo()
        wait_until(Heartbeat.objects.exists, "a beat")
    assert "the disk is full" in caplog.text
