"""Every form in the pages and the admin, pressed twice. The walk sees to it that the table has them all."""

import pytest

from tests.access.table import TABLE
from tests.access.test_walk import assert_none, one_who_may
from tests.access.visits import Visitor

FORMS = [row for row in TABLE if row.method == "POST" and not row.is_api and row.who]


def answer(visit):
    cookies = {name: cookie.OutputString() for name, cookie in visit.response.cookies.items()}
    return visit.status, visit.response.get("Location"), visit.content, cookies


def faults(visitor, rows):
    for row in rows:
        first, second = visitor.press_twice(row, one_who_may(row))
        if first.status >= 400 or (row.changes and not first.written):
            yield f"{row} was not carried out: {first.status}"
        elif not row.changes:
            if answer(second)[:2] != answer(first)[:2]:
                yield f"{row} got {first.status}, and then {second.status}"
        elif second.written:
            yield f"{row} wrote again, to {second.written}"
        elif answer(second) != answer(first):
            yield f"{row} got another answer: {second.status} after {first.status}"


@pytest.mark.slow
def test_every_form_is_done_once_and_answered_alike(visitor):
    assert len(FORMS) > 70
    assert_none(list(faults(visitor, FORMS)))


def test_the_walk_notices_when_forms_are_unguarded(world, settings):
    settings.MIDDLEWARE = [name for name in settings.MIDDLEWARE if not name.endswith("send_forms_once")]
    rows = [row for row in FORMS if row.address in ("/signup/", "/games/new/")]
    assert len(list(faults(Visitor(world), rows))) == len(rows) == 2
