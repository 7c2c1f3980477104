import re
import stat
from io import StringIO

from django.core.management import call_command

from games.engine import chain
from games.models import Game
from games.services import auditing, reading
from tests.games.playing import move, started_game
from tongist.core.keys import signing
from tongist.core.keys.signatures import is_signed_by


def rotate():
    out = StringIO()
    call_command("rotate_key", stdout=out)
    return out.getvalue()


def test_what_old_keys_signed_still_holds(settings, tmp_path, ada, ben):
    settings.SIGNING_KEY, settings.DATA_DIR = "", tmp_path
    game, first = started_game(ada, ben), signing.public_key()
    receipt = move(game, ada, key="once", type="resign").receipt
    rotate()
    second = signing.public_key()
    assert second in rotate()
    assert signing.public_keys()[1:] == [second, first]
    assert stat.S_IMODE((tmp_path / signing.KEY_FILE).stat().st_mode) == 0o600

    game = Game.objects.get()
    assert auditing.check(game)[1] == []
    assert move(game, ada, key="once", type="resign").receipt == receipt
    assert is_signed_by(first, chain.receipt_message(game.id, game.seq, game.head_hash), receipt["signature"])
    assert reading.record_of(game)["public_key"] == signing.public_key()
    (tmp_path / signing.RETIRED_FILE).unlink()
    assert auditing.check(game)[1] == ["the head is not signed by any of this server's keys"]


def test_a_key_from_the_environment_is_rotated_by_the_settings_that_are_printed(settings):
    settings.SIGNING_KEY = "11" * 32
    old, printed = signing.public_key(), dict(re.findall(r"TONGIST_(\w+)=(\S+)", rotate()))
    assert signing.public_key() == old
    settings.SIGNING_KEY = printed["SIGNING_KEY"]
    assert printed["RETIRED_PUBLIC_KEYS"].split(",") == [signing.public_key(), old]


def test_a_running_server_takes_up_the_new_key_and_the_database_still_audits(embedded_installation):
    server = embedded_installation.start()
    with server.client() as client:
        before = re.findall("[0-9a-f]{64}", client.get("/api/v1/keys/").text)
        new, old = re.findall("[0-9a-f]{64}", server.command("rotate_key"))
        assert (before, re.findall("[0-9a-f]{64}", client.get("/api/v1/keys/").text)) == ([old], [new, old])
    audit = server.run("audit")
    assert (audit.returncode, audit.stderr) == (0, "")
