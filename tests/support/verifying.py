"""Runs the `verify` command in this process."""

import json

import pytest

from tournaments.audit.verify import main


@pytest.fixture
def verify(tmp_path, capsys):
    """`verify(document, *options)` gives the exit status and what was printed. Bytes are saved as given."""

    def run(document, *options):
        path = tmp_path / "checked.json"
        path.write_bytes(document if isinstance(document, bytes) else json.dumps(document).encode())
        capsys.readouterr()
        status = main([str(path), *(json.dumps(one) if isinstance(one, dict) else one for one in options)])
        return status, "".join(capsys.readouterr())

    return run
