"""A new test lands in the right tier by itself."""

import subprocess
import sys

import pytest

from tests.faults import run
from tests.support.installation import Installation
from tests.support.processes import Process
from tests.support.servers import running_postgresql
from tests.support.tiers import starts_a_program
from tests.tournaments.events import Event


def directly():
    subprocess.run(["git"])


def through_a_class():
    Installation()


def through_a_helper():
    return [running_postgresql() for _ in "ab"]


def through_a_module():
    run.play()


def in_this_process():
    Event()


@pytest.mark.parametrize(
    "function", [directly, through_a_class, through_a_helper, through_a_module, in_this_process]
)
def test_a_program_is_found_however_it_is_started(function):
    assert starts_a_program(function) == (function is not in_this_process)


def markers_of(request):
    return {marker.name for marker in request.node.iter_markers()}


def test_a_plain_test_is_quick_and_runs_once(request):
    assert markers_of(request) == set()


def test_a_fixture_that_needs_the_database_brings_its_marker(request, ada):
    assert markers_of(request) == {"database", "both_databases"}  # This file names PostgreSQL.


def test_a_fixture_that_needs_a_program_makes_a_test_slow(request, redis_server):
    assert markers_of(request) == {"slow"}


@pytest.mark.parametrize("hidden", [Process])
def test_a_quick_test_cannot_start_a_server_unseen(hidden, tmp_path):
    with pytest.raises(pytest.fail.Exception, match="mark it"):
        hidden([sys.executable, "-c", ""], tmp_path / "log")
