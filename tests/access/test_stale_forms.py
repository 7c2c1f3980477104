"""No form about a tournament can be added without the `seq` that it was drawn at."""

import re

from tests.access.table import TABLE
from tests.access.test_walk import one_who_may

ABOUT_A_TOURNAMENT = re.compile(r"/admin/tournaments/(tournament|dispute)/\{")
# It only hands out links, and changes nothing that it shows.
EXEMPT = "/invitations/"


def test_every_form_about_a_tournament_carries_a_seq(visitor):
    rows = [row for row in TABLE if row.method == "GET" and ABOUT_A_TOURNAMENT.match(row.address)]
    forms = [
        (row.address, form)
        for row in rows
        if not row.address.endswith(EXEMPT)
        for form in re.findall(
            r'<form method="post".*?</form>',
            visitor.visit(row, one_who_may(row)).text.partition('id="content-main"')[2],
            re.DOTALL,
        )
    ]
    assert len(forms) > 30
    assert [address for address, form in forms if not re.search(r'name="seq" value="\d+"', form)] == []
