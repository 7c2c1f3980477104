"""Sorts the tests by what they need, with markers that `pytest -m` selects by.

`slow` is the full tier. A test gets it if it, a fixture of it or a helper of either starts another program,
or if it may skip. `database` is given to the tests that use Django's test database, and
`both_databases` to those of them whose file names SQLite, PostgreSQL or threads.
"""

import inspect
import re
import subprocess
from functools import cache
from types import FunctionType, ModuleType

import pytest
from playwright.sync_api import sync_playwright

from tests.support.processes import Process

STARTERS = (subprocess, sync_playwright)
# This one chooses other fixtures as it runs, which its code does not show.
SLOW_FIXTURES = {"installation"}
DATABASE_FIXTURES = {"db", "transactional_db", "django_db_setup", "live_server"}


def quick_only_for(chosen, values):
    """Parameters for a costly test, of which the quick tier runs the chosen few."""
    return [value if value in chosen else pytest.param(value, marks=pytest.mark.slow) for value in values]


def names_in(code):
    yield from code.co_names
    for constant in filter(inspect.iscode, code.co_consts):
        yield from names_in(constant)


@cache
def used_by(thing):
    """The modules, classes and functions that a function or class of the tests names."""
    if inspect.ismodule(thing) or not thing.__module__.startswith("tests."):
        return []
    if inspect.isclass(thing):
        used = [*thing.__bases__, *vars(thing).values()]
    else:
        function = inspect.unwrap(thing)
        names = set(names_in(function.__code__))
        used = [function.__globals__.get(name) for name in names]
        modules = [one for one in used if type(one) is ModuleType and one.__name__.startswith("tests.")]
        used += [vars(module).get(name) for module in modules for name in names]
    # By type, since asking one of Django's lazy objects for its class would set it up.
    return [one for one in used if issubclass(type(one), type | FunctionType | ModuleType)]


@cache
def starts_a_program(function):
    seen, waiting = set(), [function]
    while waiting:
        if (thing := waiting.pop()) not in seen:
            seen.add(thing)
            waiting += used_by(thing)
    return not seen.isdisjoint(STARTERS)


@cache
def names_a_database(module):
    return bool(re.search("sqlite|postgresql|thread", inspect.getsource(module), re.IGNORECASE))


def is_slow(item):
    if item.get_closest_marker("smoke"):
        return False
    fixtures = [
        fixture.func for overrides in item._fixtureinfo.name2fixturedefs.values() for fixture in overrides
    ]
    return bool(
        item.get_closest_marker("skipif")
        or SLOW_FIXTURES.intersection(item.fixturenames)
        or any(map(starts_a_program, [item.function, *fixtures]))
    )


@pytest.hookimpl(tryfirst=True)  # Before -m selects.
def pytest_collection_modifyitems(items):
    for item in items:
        if is_slow(item):
            item.add_marker("slow")
        if item.get_closest_marker("django_db") or DATABASE_FIXTURES.intersection(item.fixturenames):
            item.add_marker("database")
            if names_a_database(item.module):
                item.add_marker("both_databases")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """Keeps the quick tier honest where a server is started in a way that the code does not show."""

    def refuse(*arguments, **options):
        pytest.fail("This test starts a server, so mark it with @pytest.mark.slow.")

    with pytest.MonkeyPatch.context() as patch:
        if not (item.get_closest_marker("slow") or item.get_closest_marker("smoke")):
            patch.setattr(Process, "__init__", refuse)
        return (yield)
