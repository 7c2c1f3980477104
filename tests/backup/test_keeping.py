import pytest
from django.core.management import CommandError, call_command

from tongist.core.backup import archive

OLD = [f"tongist-2001-01-0{day}-043000.backup" for day in (1, 2, 3)]
OTHERS = ["before-the-upgrade.backup", "tongist-2001-01-01.backup", f"{OLD[0]}.gpg"]


@pytest.fixture
def folder(tmp_path, db):
    for name in OLD + OTHERS:
        (tmp_path / name).touch()
    return tmp_path


def names(folder):
    return {file.name for file in folder.iterdir()}


@pytest.mark.parametrize(("keep", "left"), [(1, []), (3, OLD[1:]), (9, OLD)])
def test_only_the_oldest_dated_backups_go(folder, keep, left):
    call_command("backup", folder, keep=keep)
    assert names(folder) & {*OLD, *OTHERS} == {*left, *OTHERS}
    assert len(names(folder) - {*OLD, *OTHERS}) == 1


def test_the_new_backup_stays_when_the_clock_has_gone_back(folder):
    (folder / "tongist-2999-01-01-043000.backup").touch()
    call_command("backup", folder, keep=1)
    (kept,) = names(folder) - {*OTHERS}
    assert (folder / kept).stat().st_size


def test_nothing_goes_after_a_bad_option_or_a_failed_backup(folder, monkeypatch):
    def fill_the_disk(descriptor):
        raise OSError("No space left on device")

    monkeypatch.setattr(archive, "sync_file", fill_the_disk)
    for path, keep, cause in [
        (folder, 0, "at least 1"),
        (folder / "new", 1, "a folder"),
        (folder, 1, "space"),
    ]:
        with pytest.raises(CommandError, match=cause):
            call_command("backup", path, keep=keep)
    assert names(folder) == {*OLD, *OTHERS}
