"""Every route, in a language in which any text that was missed stands out."""

import json
from dataclasses import replace

import pytest
from django.db import connection
from django.db.models import Q

from tests.access.hostile import hostile
from tests.access.roles import ANONYMOUS
from tests.access.table import TABLE
from tests.access.test_text import insider
from tests.access.visits import WRITE
from tests.languages.pseudo import PSEUDO, Reading, disguised, missed_in
from tongist.accounts.models import Mail, User
from tongist.accounts.services.delivery import send_due
from tournaments.services.notify import notices

pytestmark = pytest.mark.slow

ROWS = [row for row in TABLE if row.who]
# What the world typed without `hostile`.
NAMES = {"Rivals", "Plate", "Theirs", "newcomer"}
# They hold what one reader was shown.
OWN_WORDS = {"core_submission", "django_session"}


@pytest.fixture
def reader(visitor, pseudo_language):
    """Everyone's browser asks for the pseudo-language."""
    visitor.client.defaults["HTTP_ACCEPT_LANGUAGE"] = pseudo_language
    visitor.client.defaults["HTTP_TONGIST_LANGUAGE"] = pseudo_language
    return visitor


def report(found):
    return "\n".join(
        f"{row}: {text[:200]}" for text, row in sorted(found.items(), key=lambda one: str(one[1]))
    )


def test_the_reader_finds_what_is_plain():
    page = f"""<p title="Hint">{disguised("Hello {name}").format(name="Tongist")} <code>id</code> there</p>
    <p translate="no"><b>Name</b></p><input type="submit" value="Send"><img alt="{disguised("Logo")}">"""
    assert missed_in(Reading(page).texts) == {"Hint", "there", "Send"}


def test_no_page_has_a_word_that_cannot_be_translated(reader):
    found, pages = {}, 0
    for row in (row for row in ROWS if not row.is_api):
        spoilt = replace(row, body=dict.fromkeys(row.body, ""))
        roles = {insider(row), *({ANONYMOUS, "owner"} if row.method == "GET" else ())}
        for sent in (row, spoilt) if row.body else (row,):
            for role in roles:
                visit = reader.visit(sent, role, follow=True)
                if visit.response.get("Content-Type", "").startswith("text/html"):
                    pages += 1
                    found |= dict.fromkeys(missed_in(Reading(visit.text).texts, NAMES), row)
    assert pages > 400
    assert not found, report(found)


def test_refusals_of_the_api_are_translated(reader):
    found, refusals = {}, 0
    for row in (row for row in ROWS if row.is_api and row.method != "GET"):
        for sent, role in ((row, "spare"), (replace(row, body=dict.fromkeys(row.body, ((),))), insider(row))):
            if (visit := reader.visit(sent, role)).status >= 400:
                problem, refusals = json.loads(visit.content), refusals + 1
                details = [error["detail"] for error in problem.get("errors", [problem])]
                found |= {detail: row for detail in details if not PSEUDO.search(detail)}
    assert refusals > 100
    assert not found, report(found)


def test_nothing_translated_is_stored_exported_or_mailed_to_others(reader):
    found = {}

    def note(execute, sql, values, *rest):
        write = WRITE.match(sql)
        is_own = write and write[1] in OWN_WORDS
        # Whoever signs up or logs in is then written to in that browser's language.
        if write and not is_own and not row.address.startswith(("/signup/", "/login/", "/welcome/")):
            found.update({f"{write[1]} {value}": row for value in values or () if PSEUDO.search(str(value))})
        return execute(sql, values, *rest)

    downloads = 0
    with connection.execute_wrapper(note):
        for row in ROWS:
            visit = reader.visit(row, insider(row))
            if visit.response.get("Content-Disposition", "").startswith("attachment"):
                downloads += 1
                found |= {line: row for line in visit.text.splitlines() if PSEUDO.search(line)}
    assert downloads > 12
    assert not found, report(found)


def test_mail_is_in_its_readers_language_whoever_causes_it(world, pseudo_language, smtp):
    ids = world.ids
    Mail.objects.all().delete()
    User.objects.filter(~Q(id=world.accounts["owner"].id)).update(language=pseudo_language)
    world.post(f"tournaments/{ids.open}/announcements/", subject=hostile("Subject"), text=hostile("News"))
    world.post(f"tournaments/{ids.open}/start/")
    world.post(f"games/{ids.game}/disputes/", "player", reason=hostile("Complaint"))
    world.post(f"games/{ids.game}/rulings/", kind="dismiss", dispute=ids.dispute, reason=hostile("Ruling"))
    world.post(
        f"tournaments/{ids.weekly}/tables/{ids.weekly_table}/proposals/",
        "player",
        starts_at="2099-01-03T20:00",
    )
    world.post(f"tournaments/{ids.paused}/cancel/", reason=hostile("Reason"))
    notices.sweep()
    send_due()
    found, messages = {}, smtp.take()
    for message in messages:
        lines = [message["Subject"], *message.get_content().splitlines()]
        if "owner@" in message["To"]:
            found |= {line: message["To"] for line in lines if PSEUDO.search(line)}
        else:
            found |= dict.fromkeys(missed_in(lines, NAMES), message["To"])
    assert len(messages) > 20
    assert not found, report(found)
