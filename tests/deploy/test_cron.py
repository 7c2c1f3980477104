"""The docs' lines for backups, run as cron runs them. Only their folders are changed."""

import re
import shutil
import stat
import subprocess
import sysconfig

import pytest

from tests.deploy.files import DEPLOY, program
from tests.support.installation import Installation
from tests.support.processes import PATIENCE_SECONDS

DOCS = DEPLOY.parent / "docs"
SCRIPTS = sysconfig.get_path("scripts")
# Like Compose, it needs the project's files where it is run. A volume becomes a change of folder.
DOCKER = """#!/bin/bash
set -eu
[[ $1 == compose && -f compose.yaml && -f .env ]]
[[ $2 == run ]] || exit 0
shift 2
while [[ $1 == -* ]]; do
    if [[ $1 == --volume ]]; then shift; volume=$1; fi
    shift
done
grep -q "^  $1:" compose.yaml
shift
PATH={scripts} TONGIST_DATA_DIR={data} exec "${{@/#${{volume#*:}}/${{volume%:*}}}}"
"""


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    installation = Installation(tmp_path_factory.mktemp("cron"))
    installation.command("adduser", "ada")
    return installation.data_dir


def cron_command(page):
    """After the five fields of the time. Cron ends a command at the first `%` with no backslash."""
    (line,) = re.findall(r"```crontab\n(.*)\n```", (DOCS / page).read_text())
    return re.split(r"(?<!\\)%", re.fullmatch(r"(?:[\d*]+ ){5}(.*)", line)[1])[0].replace(r"\%", "%")


def run(command, home, changes):
    for old, new in changes.items():
        command = command.replace(old, str(new))
    environment = {"HOME": str(home), "SHELL": "/bin/sh", "PATH": f"{home}/bin:/usr/bin:/bin"}
    result = subprocess.run(
        ["/bin/sh", "-ec", command],
        cwd=home,
        env=environment,
        umask=0o022,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
    )
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def run_a_night(page, home, folder, changes):
    """In a folder that is full already. Cron would mail whatever is printed."""
    folder.mkdir()
    for year in range(1970, 2000):
        (folder / f"tongist-{year}-01-01-043000.backup").touch()
    assert run(cron_command(page), home, changes) == ""
    oldest, *others, new = sorted(folder.iterdir())
    assert (oldest.name, len(others)) == ("tongist-1971-01-01-043000.backup", 28)
    assert (new.read_bytes()[:2], stat.S_IMODE(new.stat().st_mode)) == (b"PK", 0o600)
    return new


def test_the_line_for_a_plain_installation(data, tmp_path):
    changes = {"/opt/tongist/bin": SCRIPTS, "/srv/tongist/data": data}
    run_a_night("backup.md", tmp_path, tmp_path / "backups", changes)


def test_the_lines_for_compose_make_a_backup_and_restore_it(data, files, tmp_path):
    files.make_env()
    home, backups, own_data = (
        tmp_path / "root",
        tmp_path / "backups",
        shutil.copytree(data, tmp_path / "data"),
    )
    (home / "bin").mkdir(parents=True)
    (home / "bin/docker").write_text(DOCKER.format(scripts=SCRIPTS, data=own_data))
    (home / "bin/docker").chmod(0o700)
    changes = {"/srv/tongist/deploy": files.folder, "/var/backups/tongist": backups}
    new = run_a_night("deploying.md", home, backups, changes)

    (lines,) = re.findall(
        r"```sh\n(docker compose stop .*?)```", (DOCS / "deploying.md").read_text(), re.DOTALL
    )
    assert "Restored the backup" in run(f"cd {files.folder}\n{lines}", home, changes | {"FILE": new.name})


def test_compose_has_the_options_and_the_image_has_the_user(files):
    options = re.search(r"compose run (.*) migrate", cron_command("deploying.md"))[1].split()
    known = files.output(program("docker-compose"), "run", "--help").replace(",", " ").split()
    assert [option for option in options if option.startswith("-") and option not in known] == []
    owner = re.search(r"install -d -o (\d+)", (DOCS / "deploying.md").read_text())[1]
    assert f"USER {owner}:" in (DEPLOY / "Dockerfile").read_text()
