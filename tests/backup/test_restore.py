import shutil
import stat

import pytest

from tests.backup.club import check_it_is_replayed, copy_of
from tests.backup.stores import everything, key_files, refusal, sql, tables
from tests.support.installation import Installation


@pytest.mark.smoke
def test_accounts_and_keys_come_back(embedded_installation, tmp_path_factory):
    old = embedded_installation
    old.command("adduser", "ada")
    old.command("backup", "club.backup")
    with Installation(tmp_path_factory.mktemp("new")) as new:
        new.command("restore", old.folder / "club.backup")

        for table in ("accounts_user", "accounts_token"):
            assert tables(new)[table] == tables(old)[table]
        assert sql(new, "SELECT username FROM accounts_user") == [("ada",)]
        assert key_files(new)["signing.key"] == key_files(old)["signing.key"]


def test_a_backup_made_in_mid_play_is_restored_on_a_new_machine(evening, tmp_path):
    with Installation(tmp_path) as new:
        printed = new.command("restore", evening.backup)

        assert "In tournaments: 1. Friendly: 2." in printed
        assert key_files(new) == key_files(evening.installation)
        assert set(key_files(new)) == {"signing.key", "secret.key", "retired-keys.txt"}
        assert tables(new)["core_sharedkeys"] == tables(evening.installation)["core_sharedkeys"]
        for private in (evening.backup, new.data_dir / "signing.key", new.data_dir):
            assert stat.S_IMODE(private.stat().st_mode) & 0o077 == 0
        held = "SELECT count(*) FROM core_quotaitem JOIN games_game ON id = subject WHERE ended_at IS NULL"
        assert sql(new, held) == [(2,)]
        check_it_is_replayed(evening.club, new)
        assert "Stop the server first" in refusal(new, "restore", evening.backup, "--replace")


def test_other_data_is_replaced_only_when_asked_and_is_kept(evening, tmp_path, database):
    with Installation(tmp_path, **database) as other:
        other.command("adduser", "zoe")
        other.start().stop()
        before = everything(other)

        assert "holds data. With --replace" in refusal(other, "restore", evening.backup)
        assert everything(other) == before

        other.command("restore", evening.backup, "--replace")
        (aside,) = other.data_dir.glob("before-restore-*")
        assert {name: (aside / name).read_text() for name in before[1]} == before[1]
        assert key_files(other)["signing.key"] == key_files(evening.installation)["signing.key"]
        assert tables(other)["core_sharedkeys"] == tables(evening.installation)["core_sharedkeys"]
        assert not sql(other, "SELECT 1 FROM accounts_user WHERE username = 'zoe'")
        assert "No faults found." in other.command("audit")
        if database:
            schema = aside.name.replace("-", "_")
            assert sql(other, f"SELECT 1 FROM {schema}.accounts_user WHERE username = 'zoe'")
        else:
            shutil.copy(aside / "tongist.sqlite3", other.data_dir)
            assert tables(other) == before[0]


def test_a_ruined_database_is_restored_in_place_under_a_key_that_was_rotated_since(evening, tmp_path):
    with copy_of(evening.installation, tmp_path) as same:
        same.command("rotate_key")
        same.command("login_link", "olga")
        keys = key_files(same)
        (same.data_dir / "tongist.sqlite3").write_bytes(b"ruined" * 1000)

        same.command("restore", evening.backup, "--replace", "--pause", "--revoke-tokens")

        assert key_files(same) == keys
        ((agreed,),) = sql(same, "SELECT public_key FROM core_sharedkeys")
        assert sql(same, "SELECT status FROM tournaments_tournament") == [("paused",)]
        assert sql(same, "SELECT count(*) FROM games_game WHERE ended_at IS NULL AND host NOT NULL") == [(0,)]
        assert tables(same)["accounts_loginlink"] == tables(same)["accounts_token"] == []
        assert "No faults found." in same.command("audit")
        with same.start().client(evening.club.tokens["olga"]) as olga, same.client() as anyone:
            assert olga.get("/api/v1/me/").status_code == 401
            assert anyone.get("/api/v1/keys/").json()["results"][0]["public_key"] == agreed
        assert agreed != evening.club.keys[0]["public_key"]


def test_a_copied_data_folder_is_made_fit_to_serve_by_finish_restore(evening, tmp_path):
    with copy_of(evening.installation, tmp_path) as copied:
        assert "In tournaments: 1. Friendly: 2." in copied.command("finish_restore")
        assert "No faults found." in copied.command("audit")
