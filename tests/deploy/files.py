"""A scratch copy of deploy/, and what the real programs make of it."""

import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.processes import PATIENCE_SECONDS

DEPLOY = Path(__file__).parents[2] / "deploy"
URL = "https://cards.example.org"


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not on the PATH. .ci/run shows how to install it.")


def every_caddy():
    """One host runs Debian's, and compose a much newer one, so each that is on the PATH is tried."""
    found = (shutil.which("caddy", path=folder) for folder in os.get_exec_path())
    return list(dict.fromkeys(os.path.realpath(path) for path in found if path)) or ["caddy"]


class Files:
    def __init__(self, scratch):
        self.folder = scratch / "deploy"
        shutil.copytree(DEPLOY, self.folder, ignore=shutil.ignore_patterns(".env"))
        # Nothing of the user's own is read or written, and no HTTP proxy is used.
        self.bare_environment = {"PATH": os.environ["PATH"], "HOME": str(scratch)}

    def run(self, *arguments, **variables):
        return subprocess.run(
            [str(argument) for argument in arguments],
            cwd=self.folder,
            env=self.bare_environment | variables,
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
        )

    def output(self, *arguments, **variables):
        result = self.run(*arguments, **variables)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def edit(self, name, old, new):
        file = self.folder / name
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, new))

    def make_env(self):
        self.output("./make-env", URL)
        return self

    def settings(self, name=".env"):
        return dict(
            word.split("=", 1) for word in shlex.split((self.folder / name).read_text(), comments=True)
        )

    def unit_command(self, name):
        unit = self.folder / f"systemd/tongist-{name}.service"
        (line,) = re.findall(r"(?m)^ExecStart=(.*)", unit.read_text())
        return shlex.split(line)

    def compose(self):
        printed = self.output(program("docker-compose"), "config", "--format", "json")
        return json.loads(printed.replace("$$", "$"))  # It prints a dollar as it must be written.
