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
# What the table and the world type without `hostile`, or leave as it is offered.
TYPED = {"Rivals", "Plate", "Theirs", "Renamed", "Tea", "At", "four", "Division", "newcomer", "name", "email"}
CODES = {"reset", "rescheduled"}
# Django's admin does not translate the text of these icons, nor an empty value.
DJANGOS = {"True", "False", "None", "Search"}
NAMES = TYPED | CODES | DJANGOS
# They hold what one reader was shown.
OWN_WORDS = {"core_submission", "django_session"}


@pytest.fixture
def reader(visitor, pseudo_language):
    """Everyone's browser asks for the pseudo-language."""
    visitor.client.defaults["HTTP_ACCEPT_LANGUAGE"] = pseudo_language
    visitor.client.defaults["HTTP_TONGIST_LANGUAGE"] = pseudo_language
    return visitor


@pytest.fixture
def stored():
    """Each translated value that is written to the database."""
    found = []

    def note(execute, sql, values, *rest):
        if (write := WRITE.match(sql)) and write[1] not in OWN_WORDS:
            found.extend(f"{write[1]} {value}" for value in values or () if PSEUDO.search(str(value)))
        return execute(sql, values, *rest)

    with connection.execute_wrapper(note):
        yield found


def is_download(visit):
    return visit.response.get("Content-Disposition", "").startswith("attachment")


def translated_in_download(visit):
    return list(filter(PSEUDO.search, visit.text.splitlines())) if is_download(visit) else []


def report(found):
    return "\n".join(
        f"{row}: {text[:200]}" for text, row in sorted(found.items(), key=lambda one: str(one[1]))
    )


def test_the_reader_finds_what_is_plain():
    page = f"""<p title="Hint">{disguised("Hello {name}").format(name="Tongist")} <code>id</code> there</p>
    <p translate="no"><b>Name</b></p><input type="submit" value="Send"><img alt="{disguised("Logo")}">"""
    assert missed_in(Reading(page).texts) == {"Hint", "there", "Send"}


def test_no_page_has_a_word_that_cannot_be_translated(reader, stored):
    found, pages = {}, 0
    for row in (row for row in ROWS if not row.is_api):
        visits = [(row, insider(row))]
        if row.body:
            visits.append((replace(row, body=dict.fromkeys(row.body, "")), insider(row)))
        elif row.method == "GET" and not row.is_admin:
            visits.append((row, ANONYMOUS))
        for sent, role in visits:
            visit = reader.visit(sent, role, follow=True)
            if visit.response.get("Content-Type", "").startswith("text/html"):
                pages += 1
                found |= dict.fromkeys(missed_in(Reading(visit.text).texts, NAMES), row)
            # Whoever signs up or logs in is then written to in that browser's language.
            is_own = row.address.startswith(("/signup/", "/login/", "/welcome/"))
            found |= dict.fromkeys([*translated_in_download(visit), *([] if is_own else stored)], row)
            stored.clear()
    assert pages > 300
    assert not found, report(found)


def test_the_api_translates_its_refusals_but_nothing_that_it_stores_or_exports(reader, stored):
    found, refusals, downloads = {}, 0, 0
    for row in (row for row in ROWS if row.is_api):
        visit = reader.visit(row, insider(row))
        downloads += is_download(visit)
        found |= dict.fromkeys([*translated_in_download(visit), *stored], row)
        stored.clear()
        if (
            row.body
            and (
                visit := reader.visit(replace(row, body=dict.fromkeys(row.body, ((),))), insider(row))
            ).status
            >= 400
        ):
            problem, refusals = json.loads(visit.content), refusals + 1
            details = [error["detail"] for error in problem.get("errors", [problem])]
            found |= {detail: row for detail in details if not PSEUDO.search(detail)}
    assert refusals > 50
    assert downloads > 8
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
