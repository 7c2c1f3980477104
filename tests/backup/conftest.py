from pathlib import Path
from typing import NamedTuple

import pytest

from tests.backup.club import Club
from tests.games.playing import clock  # noqa: F401
from tests.support.installation import Installation
from tests.tournaments.conftest import event  # noqa: F401


class Evening(NamedTuple):
    installation: Installation
    club: Club
    backup: Path


@pytest.fixture(scope="session")
def evening(tmp_path_factory):
    """A stopped embedded server, with games in play and a backup made in mid-play. Copy it to change it."""
    with Installation(tmp_path_factory.mktemp("evening")) as installation:
        club = Club(installation)
        installation.command("rotate_key")
        installation.start()
        club.begin_the_evening()
        with club.playing_meanwhile():
            installation.command("backup", "backups/")
        installation.stop()
    (backup,) = (installation.folder / "backups").iterdir()
    return Evening(installation, club, backup)


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request):
    """The settings that name a new database of each kind."""
    if request.param == "sqlite":
        return {}
    return {"DATABASE_URL": request.getfixturevalue("postgresql").create_database()}
