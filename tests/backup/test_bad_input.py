import gzip
import hashlib
import io
import json
import random
import zipfile

import pytest
from django.core.management import CommandError

from tests.backup.club import copy_of
from tests.backup.stores import everything, key_files, refusal, sql, tables
from tests.support.installation import Installation
from tongist.core.backup import archive

EVENTS, SEATS = "tables/games_event.jsonl", "tables/games_seat.jsonl"


def members(content):
    with zipfile.ZipFile(io.BytesIO(content)) as zip_file:
        return {name: zip_file.read(name) for name in zip_file.namelist()}


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as zip_file:
        for name, data in files.items():
            zip_file.writestr(name, data)
    return content.getvalue()


def changed(content, name, change, *, checksum=False):
    files = members(content)
    files[name] = change(files[name])
    if checksum:
        manifest = json.loads(files["manifest.json"])
        manifest["sha256"][name] = hashlib.sha256(files[name]).hexdigest()
        files["manifest.json"] = json.dumps(manifest)
    return zipped(files)


def in_manifest(content, **values):
    return changed(content, "manifest.json", lambda text: json.dumps(json.loads(text) | values))


def without(content, left_out):
    return zipped({name: data for name, data in members(content).items() if name != left_out})


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda good: b"", "is empty"),
        (lambda good: good[:2], "cut short"),
        (lambda good: good[: len(good) // 2], "cut short"),
        (lambda good: good[:-1], "cut short"),
        (lambda good: good.replace(b"\n", b"\r\n"), "is damaged"),
        (lambda good: changed(good, EVENTS, lambda rows: rows[:-1]), "does not match its checksum"),
        (lambda good: without(good, EVENTS), "disagree about 'tables/games_event.jsonl'"),
        (lambda good: changed(good, "keys.json", lambda keys: b"{}", checksum=True), "signing_key"),
        (lambda good: in_manifest(good, format="tongist-backup/2"), "comes from a newer Tongist"),
        (lambda good: without(good, "manifest.json"), "is not a Tongist backup"),
        (lambda good: zipped({"manifest.json": "[1]"}), "is not a Tongist backup"),
        (lambda good: zipped({"tongist.backup": good}), "is not a Tongist backup"),
        (gzip.compress, "Unpack it"),
        (lambda good: b"PGDMP\x01\x0e", "pg_restore.*finish_restore"),
        (lambda good: b"SQLite format 3\0", "SQLite database.*finish_restore"),
    ],
)
def test_a_spoilt_or_wrong_file_is_refused_with_the_cause(evening, tmp_path, spoil, complaint):
    file = tmp_path / "given"
    file.write_bytes(spoil(evening.backup.read_bytes()))

    with pytest.raises(CommandError, match=complaint), archive.reading(file):
        pass


def test_a_flipped_bit_is_refused_or_changes_no_row(evening, tmp_path):
    good, file, chance = evening.backup.read_bytes(), tmp_path / "given", random.Random(1)
    expected, refused = members(good), 0
    for _ in range(200):
        content = bytearray(good)
        content[chance.randrange(len(good))] ^= 1 << chance.randrange(8)
        file.write_bytes(content)
        try:
            with archive.reading(file):
                assert members(content) == expected
        except CommandError:
            refused += 1
    assert refused > 100


def test_a_restore_that_fails_part_way_leaves_the_data_and_keys_as_they_were(evening, tmp_path, database):
    """The checksums hold, so only the database can find that a row is there twice."""
    twice = changed(
        evening.backup.read_bytes(), SEATS, lambda rows: rows + rows.splitlines()[1], checksum=True
    )
    (tmp_path / "given").write_bytes(twice)
    with copy_of(evening.installation, tmp_path, **database) as installation:
        if database:
            installation.command("adduser", "zoe")
        before = everything(installation)

        assert "Cannot copy the rows of games_seat" in refusal(installation, "restore", "given", "--replace")
        assert everything(installation) == before


def test_a_restore_that_cannot_go_on_changes_nothing(evening, tmp_path, postgresql):
    good = evening.backup.read_bytes()
    with Installation(tmp_path) as new:
        for content, complaint in [
            (good[:-100], "given is damaged"),
            (in_manifest(good, migrations=[["games", "0099_later"]]), "given comes from a newer Tongist"),
            (in_manifest(good, database="postgresql"), "given is a backup of PostgreSQL"),
        ]:
            (tmp_path / "given").write_bytes(content)
            assert complaint in refusal(new, "restore", "given")
        new.environment["TONGIST_SIGNING_KEY"] = "12" * 32
        assert "TONGIST_SIGNING_KEY is not the key of this backup" in refusal(new, "restore", evening.backup)
        assert not new.data_dir.exists()

    with Installation(tmp_path, DATABASE_URL=postgresql.create_database()) as foreign:
        sql(foreign, "CREATE TABLE recipes AS SELECT 'soup' AS name")
        assert "tables that are not Tongist's" in refusal(foreign, "restore", evening.backup, "--replace")
        assert (tables(foreign), key_files(foreign)) == ({"recipes": [{"name": "soup"}]}, {})


def test_a_backup_overwrites_nothing_and_is_never_made_without_its_data_or_key(evening, tmp_path):
    with Installation(tmp_path) as empty:
        assert "There is no database" in refusal(empty, "backup", "new.backup")
    with copy_of(evening.installation, tmp_path / "copy") as installation:
        assert "exists already" in refusal(installation, "backup", evening.backup)
        (installation.data_dir / "signing.key").unlink()
        assert "a key that this host lacks" in refusal(installation, "backup", "new.backup")
    assert not list(tmp_path.rglob("*.backup"))
