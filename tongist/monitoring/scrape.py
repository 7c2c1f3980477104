"""The whole installation's metrics. They come from the database, so every web process gives the same."""

from collections.abc import Iterator, Mapping
from datetime import timedelta

from django.db.models import Count, F, Sum
from django.utils import timezone
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from tongist.core.models import Outage
from tongist.monitoring import metrics, reporting, status
from tongist.monitoring.models import Report

# Work is always due for a moment before it is done, and a lost message waits for the next sweep.
OVERDUE_AFTER = timedelta(seconds=2)


class InstallationCollector(Collector):
    def collect(self) -> Iterator[Metric]:
        yield from metrics.families_with(reporting.add_up(Report.objects.values_list("counts", flat=True)))
        yield from _processes()
        yield from _overdue_work()
        yield from _outages()


def _processes() -> Iterator[Metric]:
    now = status.read()
    alive = {"web": now.web, "worker": now.workers, "scheduler": now.schedulers}
    yield _gauge("tongist_processes", "Processes that have lately reported.", "role", alive)
    yield GaugeMetricFamily("tongist_open_streams", "Open event streams.", now.streams)
    stalled = now.background == "stalled"
    yield GaugeMetricFamily("tongist_background_stalled", "1 while the control room warns.", stalled)
    if (answers := status.redis_answers()) is not None:
        yield GaugeMetricFamily("tongist_redis_up", "1 if Redis answers.", answers)


def _overdue_work() -> Iterator[Metric]:
    now = timezone.now()
    due = {kind: list(backlog(now - OVERDUE_AFTER)) for kind, backlog in metrics.backlogs.items()}
    counts = {kind: len(moments) for kind, moments in due.items()}
    ages = {kind: (now - min(moments, default=now)).total_seconds() for kind, moments in due.items()}
    yield _gauge("tongist_overdue_work", "Games or tournaments that wait for a worker.", "kind", counts)
    yield _gauge("tongist_overdue_work_age_seconds", "The longest of those waits.", "kind", ages)


def _outages() -> Iterator[Metric]:
    past = Outage.objects.aggregate(count=Count("id"), length=Sum(F("ended_at") - F("started_at")))
    seconds = (past["length"] or timedelta()).total_seconds()
    yield CounterMetricFamily("tongist_outages", "Times when no move could be made.", past["count"])
    yield CounterMetricFamily("tongist_outage_seconds", "Their length in all.", seconds)


def _gauge(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(name, meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family
