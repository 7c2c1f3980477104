"""What systemd's own checker reads in the units. No unit is started."""

import shlex
import sysconfig
from pathlib import Path

import pytest

from tests.deploy.files import program

INSTALLED = "/opt/tongist/bin"
COMMON = "systemd/tongist-.service.d/common.conf"


def verify(files):
    """The checker wants each program to exist, so the units are pointed at this environment's."""
    units = sorted((files.folder / "systemd").glob("tongist*.[st]*[!d]"))
    assert len(units) == 7
    for unit in units:
        unit.write_text(unit.read_text().replace(INSTALLED, sysconfig.get_path("scripts")))
    # Stands in for the unit that comes with Caddy, so that what is added to it is read.
    caddy = files.folder / "systemd/caddy.service"
    caddy.write_text("[Service]\nExecStart=/bin/true\n")
    result = files.run(program("systemd-analyze"), "verify", "--recursive-errors=no", *units, caddy)
    return result.returncode, result.stdout + result.stderr


def test_systemd_accepts_the_units(files):
    assert verify(files) == (0, "")


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("systemd/tongist-web.service", "bin/tongist", "bin/tongits"),
        ("systemd/tongist-backup.timer", "04:30", "04:60"),
        ("systemd/caddy.service.d/tongist.conf", "EnvironmentFile", "EnviromentFile"),
        (COMMON, "ProtectHome", "ProtectHoem"),
    ],
)
def test_a_mistake_is_caught(files, name, right, wrong):
    files.edit(name, right, wrong)
    status, printed = verify(files)
    assert status != 0
    assert wrong in printed


def test_the_services_are_confined(files):
    def within_threshold():
        units = (files.folder / "systemd").glob("*.service")
        rate = (program("systemd-analyze"), "security", "--offline=true", "--threshold=20")
        return {files.run(*rate, unit).returncode == 0 for unit in units}

    assert within_threshold() == {True}
    (files.folder / COMMON).unlink()
    assert within_threshold() == {False}


@pytest.mark.parametrize("name", ["migrate", "web", "worker", "beat"])
def test_a_unit_runs_the_command_of_the_compose_file(files, name):
    line = shlex.join(files.unit_command(name))
    # On one host, the web processes share a loopback port instead of having an address each.
    path, *arguments = shlex.split(line.replace("127.0.0.1", "0.0.0.0").removesuffix(" --workers 2"))
    assert Path(path).parent == Path(INSTALLED)
    assert [Path(path).name, *arguments] == files.make_env().compose()["services"][name]["command"]
