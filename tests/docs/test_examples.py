"""Runs the examples of the docs, straight from their Markdown, against one real server."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.installation import TONGIST, Installation

ROOT = Path(__file__).parents[2]
ADDRESS = "http://127.0.0.1:8000"
# With what each page's examples must print, so that one which silently does nothing fails too.
PAGES = {
    "README.md": [r"'ash-bot': -?\d+"],
    "docs/playing.md": [r'"status":"playing".*"receipt"'],
    "docs/bots.md": [r"\{'robin': -?\d+, 'ash-bot'", r"place \d of 2", r"not_in_play", r"\d game_aborted"],
    "docs/streams.md": [r"id: \d+\ndata: ", r"event: end"],
    "docs/tournaments-api.md": [r'"status":"running"', r'"round":1,.*"players":\[[^]]*"pia"'],
    "docs/accounts.md": [r'"username":"cy"'],
}
# These install or start a server, which tests/test_packaging.py and tests/journeys/ cover.
SETS_UP = re.compile(r"^(make|pip install|tongist serve)\b", re.MULTILINE)
BLOCK = re.compile(r"(?P<lead>[^\n]*)\n\n```(?P<kind>sh|console|python)\n(?P<code>.*?)```", re.DOTALL)
PRELUDE = f"""
set -eo pipefail
shopt -s inherit_errexit 2>/dev/null || true
tongist() {{ {shlex.join(TONGIST)} "$@"; }}
python3() {{ {shlex.quote(sys.executable)} "$@"; }}
curl() {{ command curl --noproxy '*' --fail --show-error "$@"; }}
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("docs"), TONGIST_BOT_PACE=0) as installation:
        yield installation.start()


def script_of(markdown):
    """One shell session for a page, and patterns for the output that its transcripts show."""
    script, shown = [], []
    blocks = list(BLOCK.finditer(markdown))
    assert len(blocks) == len(re.findall(r"^ *```(sh|bash|console|python)$", markdown, re.MULTILINE))
    for lead, kind, code in (block.groups() for block in blocks):
        if kind == "python":
            name = next(iter(re.findall(r"`(\w+\.py)`", lead)), "example.py")
            script.append(f"cat > {name} <<'END'\n{code}END\npython3 {name}")
        elif kind == "console":
            for line in code.replace("\\\n", "").splitlines():
                if line.startswith("$ "):
                    script.append(line[2:])
                else:
                    shown.append(".*".join(map(re.escape, line.split("…"))))
        elif not SETS_UP.search(code):
            script.append(code)
    return "\n".join(script), shown


@pytest.mark.parametrize("page", PAGES)
def test_the_examples_run_as_they_stand(server, page, tmp_path):
    script, shown = script_of((ROOT / page).read_text().replace(ADDRESS, server.url))
    session = subprocess.run(
        ["bash", "-c", PRELUDE + script],
        cwd=tmp_path,
        env=server.environment | {"PYTHONPATH": os.fspath(ROOT), "NO_PROXY": "127.0.0.1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=240,
    )
    assert session.returncode == 0, session.stdout
    assert "Traceback" not in session.stdout + server.log
    for pattern in shown + PAGES[page]:
        assert re.search(pattern, session.stdout), f"{pattern} is not in:\n{session.stdout}"
