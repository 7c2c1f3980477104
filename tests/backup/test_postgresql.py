import subprocess

import psycopg
import pytest

from tests.backup.club import check_it_carries_on, check_it_is_replayed, copy_of
from tests.backup.stores import everything, key_files, refusal, tables
from tests.support.installation import Installation


@pytest.fixture(scope="module")
def moved(evening, postgresql, tmp_path_factory):
    """The evening's installation, moved to PostgreSQL. Use a `clone` of it."""
    folder, url = tmp_path_factory.mktemp("moved"), postgresql.create_database()
    installation = copy_of(evening.installation, folder, DATABASE_URL=url)
    installation.command("move_to_postgresql")
    return installation


def dump(postgresql, installation, file):
    url = installation.environment["DATABASE_URL"]
    subprocess.run([postgresql.programs / "pg_dump", "--format=custom", "--file", file, url], check=True)


def load(postgresql, file):
    url = postgresql.create_database()
    options = ["--no-owner", "--single-transaction", "--dbname", url]
    subprocess.run([postgresql.programs / "pg_restore", *options, file], check=True)
    return url


@pytest.fixture
def clone(moved, postgresql, tmp_path):
    dump(postgresql, moved, tmp_path / "clone.dump")
    with copy_of(moved, tmp_path / "clone", DATABASE_URL=load(postgresql, tmp_path / "clone.dump")) as clone:
        yield clone


def test_a_move_from_sqlite_keeps_every_row_and_the_games_carry_on(evening, moved, clone):
    assert everything(moved) == everything(evening.installation)
    assert not (moved.data_dir / "tongist.sqlite3").exists()
    assert len(list(moved.data_dir.glob("tongist.sqlite3.moved-*"))) == 1

    check_it_carries_on(evening.club, clone)


def test_a_move_is_refused_while_the_server_runs_or_into_a_database_with_data(evening, clone, postgresql):
    with copy_of(evening.installation, clone.folder / "source") as source:
        file, before = source.data_dir / "tongist.sqlite3", everything(clone)
        assert "holds data. Use a new one." in refusal(clone, "move_to_postgresql", file)
        assert everything(clone) == before

        source.start()
        clone.environment["DATABASE_URL"] = postgresql.create_database()
        assert "Stop the server first" in refusal(clone, "move_to_postgresql", file)
        assert tables(clone) == {}
        assert file.exists()


def test_an_ordinary_role_sees_that_another_role_uses_the_database(evening, postgresql, tmp_path):
    url = postgresql.create_database()
    name = url.rpartition("/")[2]
    with psycopg.connect(url, autocommit=True) as other:
        other.execute(f"CREATE ROLE {name} LOGIN")
        other.execute(f"ALTER DATABASE {name} OWNER TO {name}")
        other.execute(f"GRANT ALL ON SCHEMA public TO {name}")
        installation = Installation(tmp_path, DATABASE_URL=url.replace("//tongist@", f"//{name}@"))
        assert "in use (other connections: 1)" in refusal(installation, "restore", evening.backup)
    installation.command("restore", evening.backup)


def test_pg_dump_in_mid_play_then_pg_restore_and_finish_restore(
    evening, clone, postgresql, redis_server, tmp_path
):
    club = evening.club.at(clone.start())
    club.post("eve", f"games/{club.busy}/moves/", {"type": "resign"})
    with club.playing_meanwhile():
        dump(postgresql, clone, tmp_path / "tongist.dump")
        clone.command("backup", tmp_path / "tongist.backup")
    assert "Stop the server first" in refusal(clone, "finish_restore")
    clone.stop()

    with Installation(tmp_path, DATABASE_URL=load(postgresql, tmp_path / "tongist.dump")) as new:
        new.environment["REDIS_URL"] = redis_server.url
        before = tables(new)
        assert "signed with a key that this host lacks" in refusal(new, "finish_restore")
        assert (tables(new), key_files(new)) == (before, {})

        keys = key_files(clone)
        new.environment |= {
            "TONGIST_SIGNING_KEY": keys["signing.key"].strip(),
            "TONGIST_RETIRED_PUBLIC_KEYS": keys["retired-keys.txt"].strip(),
            "TONGIST_SECRET_KEY": keys["secret.key"].strip(),
        }
        assert "In tournaments: 1. Friendly: 2." in new.command("finish_restore")
        check_it_is_replayed(club, new)
        new.stop()

        # `tongist backup` serves PostgreSQL too.
        new.environment["DATABASE_URL"] = postgresql.create_database()
        assert "In tournaments: 1. Friendly: 2." in new.command("restore", tmp_path / "tongist.backup")
        assert "No faults found." in new.command("audit")
        assert key_files(new) == {}
