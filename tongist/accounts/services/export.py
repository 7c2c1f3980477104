"""Everything that is held about an account, as one JSON file.

An app adds to it by registering its sections when it is ready.
"""

import json
from collections.abc import Callable, Iterator
from tempfile import TemporaryFile
from typing import IO, Any

from django.contrib.admin.models import LogEntry
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import QuerySet
from django.utils import timezone

from tongist.accounts.models import User
from tongist.core.db.transactions import read_snapshot
from tongist.core.http.downloads import Download
from tongist.core.models import Note

FORMAT = "tongist-account/1"
NEVER_EXPORTED = {"password", "username_key"}

Rows = Iterator[dict[str, Any]]
Section = Callable[[User], Rows]
_sections: dict[str, Section] = {}


def register(*sections: Section) -> None:
    """A function's name is its section's."""
    _sections.update({read.__name__: read for read in sections})


def rows(found: QuerySet[Any], *fields: str, **renamed: str) -> Rows:
    """One query, read a little at a time. Only the fields that are named get out."""
    paths = {field: field for field in fields} | renamed
    for values in found.values_list(*paths.values()).iterator(chunk_size=500):
        yield dict(zip(paths, values, strict=True))


def write_export(account: User, file: IO[bytes]) -> None:
    details = [field.name for field in User._meta.fields if field.name not in NEVER_EXPORTED]
    with read_snapshot():
        (own,) = rows(User.objects.filter(id=account.id), *details)
        file.write(b'{"format": %b, "exported_at": %b,\n' % (_json(FORMAT), _json(timezone.now())))
        file.write(b'"account": %b' % _json(own))
        for name, read in _sections.items():
            file.write(b",\n%b: [" % _json(name))
            for index, row in enumerate(read(account)):
                file.write((b",\n  " if index else b"\n  ") + _json(row))
            file.write(b"]")
    file.write(b"}\n")


def download_export(account: User) -> Download:
    """It is written out first, so that a slow reader holds no snapshot and a failure is no cut file."""
    file = TemporaryFile()  # noqa: SIM115  The response closes it.
    write_export(account, file)
    file.seek(0)
    name = f"tongist-account-{timezone.now():%Y-%m-%d}.json"
    return Download(file, as_attachment=True, filename=name, headers={"Cache-Control": "no-store"})


def _json(value: object) -> bytes:
    return json.dumps(value, cls=DjangoJSONEncoder, ensure_ascii=False).encode()


def tokens(account: User) -> Rows:
    return rows(account.tokens.all(), "id", "name", "created_at")


def login_links(account: User) -> Rows:
    return rows(account.login_links.order_by("expires_at"), "expires_at", "address")


def identities(account: User) -> Rows:
    return rows(
        account.identities.order_by("linked_at"), "issuer", "subject", "label", "made_account", "linked_at"
    )


def mail(account: User) -> Rows:
    """Never a body, which may hold a link into the account."""
    return rows(account.mail.order_by("id"), "kind", "subject", "created_at", "sent_at", "address")


def words(account: User) -> Rows:
    return rows(Note.objects.filter(author=account.id).order_by("id"), "text")


def admin_changes(account: User) -> Rows:
    changes = LogEntry.objects.filter(object_id=str(account.id)).order_by("id")
    return rows(changes, at="action_time", username="object_repr", change="change_message")


SECTIONS = (tokens, login_links, identities, mail, words, admin_changes)
