"""Has one version of Tongist play the story, and keeps all that it stored and answered."""

import json
import lzma
import subprocess
import tarfile

from tests.released import answers
from tests.released.releases import HERE
from tests.released.story import Members, play
from tests.support.environment import clean_environment
from tests.support.installation import TONGIST, Installation


def record(release, python, postgresql, work):
    """`python` is the interpreter that has the version installed."""
    release.folder.mkdir()
    release.write("names", names_under(python, work))
    with Installation(work, (python, *TONGIST[1:]), TONGIST_RATE_LIMIT="off") as installation:
        story = play(installation)
        club = Members(installation, story["tokens"])
        openapi = club.get("olga", "schema/")
        release.write("openapi", openapi)
        release.write("story", story)
        asked = answers.questions(club, story, openapi)
        release.write("answers", {question: answers.answer(club, question) for question in asked})
        installation.command("backup", release.folder / "tongist.backup")
        assert installation.stop() == {"web": 0}
        assert "No faults found." in installation.command("audit")
        _pack(installation.data_dir, release.folder / "data.tar.xz")

        url = installation.environment["DATABASE_URL"] = postgresql.create_database()
        installation.command("move_to_postgresql")
        (release.folder / "postgresql.sql.xz").write_bytes(lzma.compress(_dump(postgresql, url)))


def names_under(python, work, *options):
    environment = clean_environment(TONGIST_DATA_DIR=work / "names")
    # -P, or the modules beside the script could stand in for others.
    command = [python, "-P", HERE / "names.py", *options]
    return json.loads(subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout)


def _pack(data_dir, file):
    def unowned(member):
        member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
        return member

    with tarfile.open(file, "w:xz") as archive:
        archive.add(data_dir, ".", filter=unowned)


def _dump(postgresql, url):
    """Nothing but SQL, which any client can give to this PostgreSQL or a newer one."""
    command = [postgresql.programs / "pg_dump", "--no-owner", "--no-privileges", "--rows-per-insert=100", url]
    lines = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines(keepends=True)
    return b"".join(line for line in lines if not line.startswith((b"\\restrict ", b"\\unrestrict ")))
