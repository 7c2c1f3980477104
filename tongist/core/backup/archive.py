"""The backup file: a ZIP of a manifest, the keys and each table's rows. It is never unpacked to disk."""

import hashlib
import lzma
import os
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import msgspec
from django.core.management import CommandError

from tongist.core.backup.keys import Keys
from tongist.core.db.versions import Migration
from tongist.core.syncing import sync_file, sync_folder

FORMAT_NAME = "tongist-backup"
FORMAT = f"{FORMAT_NAME}/1"
MANIFEST, KEYS = "manifest.json", "keys.json"
LARGEST_DOCUMENT = 1 << 20
# What `zipfile` raises when one byte or another is wrong.
DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, ValueError)
# What else people keep as a backup, by its first bytes.
OTHER_FILES = {
    b"PGDMP": "a PostgreSQL dump. Load it with pg_restore, and then run `tongist finish_restore`",
    b"SQLite format 3": "a SQLite database. Put it in place with its keys, and run `tongist finish_restore`",
    b"\x1f\x8b": "compressed with gzip. Unpack it first",
}


class Heading(msgspec.Struct):
    format: str


class Manifest(Heading):
    made_at: datetime
    database: str
    migrations: list[Migration]
    sha256: dict[str, str]  # of every other member


def table_member(table: str) -> str:
    return f"tables/{table}.jsonl"


class Writer:
    def __init__(self, zip_file: zipfile.ZipFile) -> None:
        self.zip_file = zip_file
        self.sha256: dict[str, str] = {}

    def add(self, name: str, lines: Iterable[bytes]) -> None:
        digest = hashlib.sha256()
        with self.zip_file.open(name, "w", force_zip64=True) as member:
            for line in lines:
                member.write(line)
                digest.update(line)
        self.sha256[name] = digest.hexdigest()

    def finish(self, made_at: datetime, database: str, migrations: list[Migration], keys: Keys) -> None:
        self.add(KEYS, [msgspec.json.encode(keys)])
        manifest = Manifest(FORMAT, made_at, database, migrations, self.sha256)
        self.zip_file.writestr(MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)))


@contextmanager
def writing(file: Path) -> Iterator[Writer]:
    """The file appears whole, read back and on the disk, or not at all. Only its owner can read it."""
    descriptor, draft = tempfile.mkstemp(dir=file.parent, prefix=".tongist-", suffix=".partial")
    try:
        with os.fdopen(descriptor, "wb") as stream:
            with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as zip_file:
                yield Writer(zip_file)
            stream.flush()
            sync_file(descriptor)
        with reading(Path(draft)):
            pass
        Path(draft).replace(file)
        sync_folder(file.parent)
    finally:
        Path(draft).unlink(missing_ok=True)


class Reader:
    """A backup whose every checksum has been found to hold."""

    def __init__(self, file: Path, zip_file: zipfile.ZipFile) -> None:
        self.file, self.zip_file = file, zip_file
        self.manifest = self._manifest()
        listed = [MANIFEST, *self.manifest.sha256]
        if odd := set(zip_file.namelist()).symmetric_difference(listed):
            raise self.damaged(f"it and its manifest disagree about {min(odd)!r}")
        for name, expected in self.manifest.sha256.items():
            with zip_file.open(name) as member:
                if hashlib.file_digest(member, "sha256").hexdigest() != expected:  # type: ignore[call-overload]
                    raise self.damaged(f"{name!r} does not match its checksum")
        self.keys = msgspec.json.decode(self._document(KEYS), type=Keys)

    def require_tables(self, tables: Iterable[str]) -> None:
        if odd := self.manifest.sha256.keys() ^ {KEYS, *map(table_member, tables)}:
            raise self.damaged(f"it and its migrations disagree about {min(odd)!r}")

    def lines(self, table: str) -> Iterator[bytes]:
        with self.zip_file.open(table_member(table)) as member:
            yield from member

    def damaged(self, how: str) -> CommandError:
        return _damaged(self.file, how)

    def _manifest(self) -> Manifest:
        if MANIFEST not in self.zip_file.namelist():
            raise _foreign(self.file)
        text = self._document(MANIFEST)
        try:
            format_ = msgspec.json.decode(text, type=Heading).format
        except msgspec.DecodeError:
            raise _foreign(self.file) from None
        if not format_.startswith(f"{FORMAT_NAME}/"):
            raise _foreign(self.file)
        if format_ != FORMAT:
            raise CommandError(
                f"{self.file} comes from a newer Tongist, in the format {format_!r}. Upgrade this one first."
            )
        return msgspec.json.decode(text, type=Manifest)

    def _document(self, name: str) -> bytes:
        if name not in self.zip_file.namelist():
            raise self.damaged(f"it lacks {name}")
        with self.zip_file.open(name) as member:
            return member.read(LARGEST_DOCUMENT)


@contextmanager
def reading(file: Path) -> Iterator[Reader]:
    try:
        stream = file.open("rb")
    except OSError as error:
        raise CommandError(f"Cannot read {file}: {error.strerror}.") from error
    with stream:
        if not (start := stream.read(16)):
            raise _damaged(file, "it is empty")
        for signature, advice in OTHER_FILES.items():
            if start.startswith(signature):
                raise CommandError(f"{file} is {advice}.")
        if not start.startswith(b"PK"):
            raise _foreign(file)
        try:
            reader = Reader(file, zipfile.ZipFile(stream))
        except (*DAMAGE, msgspec.DecodeError) as error:
            raise _damaged(file, f"it was cut short or altered ({error})") from error
        yield reader


def _foreign(file: Path) -> CommandError:
    return CommandError(f"{file} is not a Tongist backup. Give the file just as `tongist backup` wrote it.")


def _damaged(file: Path, how: str) -> CommandError:
    return CommandError(f"{file} is damaged: {how}. Use another copy, or an earlier backup.")
