"""Makes one request as one person, notes what it did to the database, and undoes it."""

import io
import json
import re
import zipfile
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from django.conf import settings
from django.db import connection, transaction
from django.http import HttpResponse, SimpleCookie
from django.test import Client
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from tests.access.hostile import Page
from tests.access.roles import ANONYMOUS
from tests.access.rows import filled
from tournaments.models import JournalEntry

CSRF_SECRET = "w" * 32
WRITE = re.compile(r'\s*(?:INSERT[A-Z ]* INTO|UPDATE|DELETE FROM) "?(\w+)')
# Sessions and the counts behind limits. Writing these is neither a success nor a breach.
BOOKKEEPING = {"django_session", "core_ratecounter", "core_quotaitem", "core_submission"}


@dataclass
class Visit:
    address: str
    response: HttpResponse
    content: bytes
    written: set  # The tables. A statement counts even if the view rolled it back.
    journal: list  # The actor's username and the reason, for each new line.

    @property
    def status(self):
        return self.response.status_code

    @cached_property
    def text(self):
        if self.content.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(self.content)) as workbook:
                return "".join(
                    workbook.read(name).decode() for name in workbook.namelist() if "sheet" in name
                )
        return "" if self.content.startswith(b"\x89PNG") else self.content.decode()

    @cached_property
    def page(self):
        is_html = self.response.get("Content-Type", "").startswith("text/html")
        return Page(self.text if is_html else "")


@contextmanager
def noting_writes():
    written = set()

    def note(execute, sql, *arguments):
        if (write := WRITE.match(sql)) and write[1] not in BOOKKEEPING:
            written.add(write[1])
        return execute(sql, *arguments)

    with connection.execute_wrapper(note):
        yield written


class Visitor:
    def __init__(self, world):
        self.world = world
        self.client = Client(enforce_csrf_checks=True)
        self.last_line = JournalEntry.objects.latest("id").id

    def visit(self, row, role, *, cookie=False, csrf=True, follow=False, ids=None):
        """The API is called with a token, unless `cookie` is set. `ids` replace the world's."""
        ids = vars(self.world.ids) | (ids or {})
        address, body = filled(row.address, ids), filled(row.body, ids)
        headers = self._log_in(role, cookie or not row.is_api, csrf)
        if row.method == "GET":
            data = {}
        elif row.is_api:
            data = {"data": json.dumps(body), "content_type": "application/json"}
        else:
            data = {"data": encode_multipart(BOUNDARY, body), "content_type": MULTIPART_CONTENT}

        with transaction.atomic(), noting_writes() as written:
            response = self.client.generic(row.method, address, headers=headers, **data)
            if follow and response.status_code == 302:
                response = self.client.get(response.url, follow=True)
            content = response.getvalue()
            lines = JournalEntry.objects.filter(id__gt=self.last_line)
            journal = list(lines.values_list("actor__username", "reason__text")) if written else []
            transaction.set_rollback(True)
        return Visit(address, response, content, written, journal)

    def press_twice(self, row, role):
        """Sends a form, throws the answer's cookies away, and sends it again. Gives both visits."""
        ids, visits = vars(self.world.ids), []
        address, body = filled(row.address, ids), filled(row.body, ids) | {"csrfmiddlewaretoken": CSRF_SECRET}
        with transaction.atomic():
            for _ in range(2):
                self._log_in(role, by_cookie=True, csrf=False)
                with noting_writes() as written:
                    response = self.client.post(address, body)
                visits.append(Visit(address, response, response.getvalue(), written, []))
            transaction.set_rollback(True)
        return visits

    def _log_in(self, role, by_cookie, csrf):
        self.client.cookies = SimpleCookie({settings.CSRF_COOKIE_NAME: CSRF_SECRET})
        headers = {"X-CSRFToken": CSRF_SECRET} if csrf else {}
        if role != ANONYMOUS and by_cookie:
            self.client.cookies[settings.SESSION_COOKIE_NAME] = self.world.sessions[role]
        elif role != ANONYMOUS:
            headers = {"Authorization": f"Bearer {self.world.tokens[role]}"}
        return headers
