"""Pins what each list and page asks of the database, so that a query for each row cannot creep in unseen."""

import json
import os
from pathlib import Path

import pytest
from django.db import connection

from games.store import history
from tests.access.table import TABLE
from tests.access.test_walk import one_who_may

PINS = Path(__file__).with_name("query_counts.json")
STATEMENTS = ("SELECT", "INSERT", "UPDATE", "DELETE")


def queries_of(visitor, row):
    visitor.visit(row, one_who_may(row))  # Django fills some caches of its own on a first visit.
    history.forget_all()
    found = []

    def note(execute, sql, *rest):
        found.append(sql)
        return execute(sql, *rest)

    with connection.execute_wrapper(note):
        visitor.visit(row, one_who_may(row))
    return [sql for sql in found if sql.lstrip("(").startswith(STATEMENTS)]


@pytest.mark.slow
def test_every_list_and_page_makes_its_pinned_number_of_queries(visitor):
    """After a change that is meant, TONGIST_TEST_REPIN=1 writes the new numbers for review."""
    queries = {row.address: queries_of(visitor, row) for row in TABLE if row.method == "GET"}
    counts, pinned = {address: len(found) for address, found in queries.items()}, json.loads(PINS.read_text())
    if os.environ.get("TONGIST_TEST_REPIN"):
        PINS.write_text(json.dumps(counts, indent=2, sort_keys=True) + "\n")
    assert counts == pinned
    assert not [address for address, found in queries.items() if any(map(repeats_a_stages_field, found))]


def repeats_a_stages_field(sql):
    """It lists every entry, so a join that brings it with each table grows with the square of the entries."""
    return '"tournaments_stage"."field"' in sql and 'JOIN "tournaments_stage"' in sql
