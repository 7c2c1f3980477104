"""What is wrong with a visit, by its row of the table."""

from urllib.parse import urljoin

from tests.access.roles import ADMIN_USERS, ANONYMOUS, DEACTIVATED, SITE, STAFF
from tests.access.routes import rows_at
from tests.access.world import username

LOG_IN = "the log-in page"


def faults(row, role, is_public, visit, secrets):
    if role == DEACTIVATED:
        if row.is_api and visit.status == 401 and not visit.written:
            return [f"leaks {leak!r}" for leak in secrets.leaks(row, ANONYMOUS, is_public, visit)]
        role = ANONYMOUS
    let_in = role in row.allowed(is_public)
    return [
        *(_of_success(row, role, visit) if let_in else _of_refusal(row, role, is_public, visit)),
        *(f"leaks {leak!r}" for leak in secrets.leaks(row, role, is_public, visit)),
        *(f"has the markup {tag}" for tag in visit.page.injected),
        *(f"mangles {text}" for text in visit.page.mangled),
        *_of_ways_on(row, role, visit),
        *_of_tokens(visit.page),
    ]


def outcome(visit):
    sent_to_log_in = visit.status == 302 and "login/?next=" in visit.response.url
    return LOG_IN if sent_to_log_in else visit.status


def _of_success(row, role, visit):
    usual = {200} if row.method == "GET" else {200, 201, 202, 204} if row.is_api else {302}
    if outcome(visit) not in ({row.answer} if row.answer else usual):
        yield f"should be let in, and got {outcome(visit)}"
    elif row.method == "GET":
        if visit.written:
            yield f"only reads, and wrote to {visit.written}"
    elif not row.changes:
        if visit.journal:
            yield f"should keep nothing, and journalled {visit.journal}"
    elif not visit.written:
        yield "was let in, and changed nothing"
    elif row.journalled and row.scope != SITE:
        reasons = [reason for actor, reason in visit.journal if actor == username(role)]
        given = row.body.get("reason", "")
        if not reasons or (given.startswith("=Reason") and given not in reasons):
            yield f"is not in the journal with its actor and reason: {visit.journal}"


def _of_refusal(row, role, is_public, visit):
    expected = _refusals(row, role, knows=role in row.known_to(is_public))
    if outcome(visit) not in expected:
        yield f"should be refused with {expected}, and got {outcome(visit)}"
    if visit.written:
        yield f"should be refused, and wrote to {visit.written}"


def _refusals(row, role, knows):
    special = {row.refusal} if row.refusal else set()
    if row.is_admin and role not in ADMIN_USERS:
        return {LOG_IN} | (special & {302})
    if role == ANONYMOUS:
        return {401 if row.is_api else LOG_IN} | (special - {302} if knows else {404})
    return {403} | special if knows else {404}


def _of_ways_on(row, role, visit):
    """A form leads to a row of the table, and the admin offers its staff nothing that it would refuse."""
    forms = [(urljoin(visit.address, target), "POST") for target in set(visit.page.post_targets)]
    links = [(link, "GET") for link in set(visit.page.links) if link.startswith("/admin/tournaments/")]
    for address, method in forms + links:
        rows = rows_at(address, method)
        if not rows:
            yield f"leads to {method} {address}, which has no row"
        elif row.is_admin and role in STAFF and method == "GET" and not any(role in r.who for r in rows):
            yield f"offers {address}, which it would refuse"


def _of_tokens(page):
    if page.csrf_tokens < len(page.post_targets):
        yield "has a form with no CSRF token, by which a second press is known"
