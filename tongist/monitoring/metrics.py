"""What a process counts in memory, and what the higher apps ask to have measured."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime

from prometheus_client import CollectorRegistry, Metric
from prometheus_client.samples import Sample

# For counters and histograms, with every label made up front. A scrape adds them up over all processes.
registry = CollectorRegistry()

# By method and route pattern. Each is called with a response's status and its seconds.
timed_routes: dict[tuple[str | None, str | None], Callable[[int, float], None]] = {}

# By kind of work. Each gives the moment at which each piece fell due, for those due before its argument.
backlogs: dict[str, Callable[[datetime], Iterable[datetime]]] = {}


def counts() -> dict[str, float]:
    """This process's own, since it started."""
    return {
        _series(sample): sample.value for family in _families() for sample in family.samples if sample.value
    }


def families_with(totals: Mapping[str, float]) -> Iterator[Metric]:
    for family in _families():
        family.samples = [sample._replace(value=totals.get(_series(sample), 0)) for sample in family.samples]
        yield family


def _families() -> Iterator[Metric]:
    for family in registry.collect():
        family.samples = [sample for sample in family.samples if not sample.name.endswith("_created")]
        yield family


def _series(sample: Sample) -> str:
    return " ".join([sample.name, *(f"{name}={value}" for name, value in sorted(sample.labels.items()))])
