"""What each release left behind, in a folder named after its commit. Never edit or remake one."""

import io
import json
import lzma
import subprocess
import tarfile
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
PACKAGES = ("tongist", "games", "tournaments")


class Release(NamedTuple):
    folder: Path

    @property
    def commit(self):
        return self.folder.name

    def read(self, name):
        return json.loads(lzma.decompress((self.folder / f"{name}.json.xz").read_bytes()))

    def write(self, name, document):
        (self.folder / f"{name}.json.xz").write_bytes(lzma.compress(json.dumps(document).encode()))

    def unpack_data(self, data_dir):
        _extract((self.folder / "data.tar.xz").read_bytes(), data_dir)

    def unpack_source(self, folder):
        _extract(git("archive", self.commit), folder)


def git(*arguments):
    return subprocess.run(["git", *arguments], cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout


def _extract(tar, folder):
    with tarfile.open(fileobj=io.BytesIO(tar)) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # New in Python 3.11.4.
        archive.extractall(folder)


RELEASES = [Release(file.parent) for file in sorted(HERE.glob("*/openapi.json.xz"))]
FIRST = Release(HERE / "8e47b89")
