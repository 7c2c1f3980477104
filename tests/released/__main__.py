"""Makes the set that the tests keep of a release. See docs/compatibility.md."""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.released.recording import record
from tests.released.releases import HERE, Release, git
from tests.support.servers import running_postgresql


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.released", description=__doc__)
    parser.add_argument("commit")
    commit = git("rev-parse", "--short=7", f"{parser.parse_args().commit}^{{commit}}").decode().strip()
    if (HERE / commit).exists():
        sys.exit(f"There is a set for {commit} already, and a released one is never made again.")
    with tempfile.TemporaryDirectory() as name, running_postgresql() as postgresql:
        work = Path(name)
        release, source, python = Release(work / commit), work / "source", work / "venv/bin/python"
        release.unpack_source(source)
        subprocess.run([sys.executable, "-m", "venv", work / "venv"], check=True)
        install = [python, "-m", "pip", "install", "--quiet", "--requirement", "requirements.txt", "."]
        subprocess.run(install, cwd=source, check=True)
        record(release, python, postgresql, work)
        print(f"Made {shutil.move(release.folder, HERE)}")


if __name__ == "__main__":
    main()
