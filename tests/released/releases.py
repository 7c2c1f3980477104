"""What each release left behind, in a folder named after its commit. Never edit or remake one."""

import json
import lzma
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent


class Release(NamedTuple):
    folder: Path

    @property
    def commit(self):
        return self.folder.name

    def read(self, name):
        return json.loads(lzma.decompress((self.folder / f"{name}.json.xz").read_bytes()))

    def write(self, name, document):
        (self.folder / f"{name}.json.xz").write_bytes(lzma.compress(json.dumps(document).encode()))


RELEASES = [Release(file.parent) for file in sorted(HERE.glob("*/openapi.json.xz"))]
FIRST = Release(HERE / "8e47b89")
