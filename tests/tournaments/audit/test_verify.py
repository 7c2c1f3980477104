"""The `verify` command, on the record of a game that was played through the services."""

import json
import os
import subprocess
import sys
import textwrap
from copy import deepcopy
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from django.core.management import call_command, get_commands

from tests.games.audit.forging import receipt_for, signed_anew
from tests.games.playing import bot_move, move, started_game
from tongist.core.keys import signing
from tournaments.audit import verdict
from tournaments.audit import verify as command

ROOT = Path(__file__).parents[3]
OTHER_KEY = Ed25519PrivateKey.from_private_bytes(bytes(32))
OTHER_PUBLIC_KEY = OTHER_KEY.public_key().public_bytes_raw().hex()


@pytest.fixture
def played(api, ada, ben):
    """The record, and the server's answer to the last move but one."""
    game = started_game(ada, ben)
    for _ in range(4):
        accepted = bot_move(game)
    move(game, ada, type="resign")
    record = api().get(f"/api/v1/games/{game.id}/record/").json()
    return record, {"game": {"id": str(game.id)}, "receipt": dict(accepted.receipt)}


@pytest.fixture
def record(played):
    return played[0]


def test_it_says_what_was_checked_and_what_was_not(verify, record):
    status, said = verify(record)
    assert status == 0
    for words in (
        f"as of event {len(record['events'])}",
        "later ruling",
        "1 shuffle",
        "7 moves",
        "file itself",
    ):
        assert words in said


def test_pinning_the_signer(verify, record):
    status, said = verify(
        record, "--public-key", OTHER_PUBLIC_KEY, "--public-key", signing.public_key().upper()
    )
    assert (status, "file itself" in said, "pinned key" in said) == (0, False, True)
    status, said = verify(record, "--public-key", OTHER_PUBLIC_KEY)
    assert (status, "did not pin" in said) == (1, True)
    with pytest.raises(SystemExit, match="2"):
        verify(record, "--public-key", "abc")


def test_the_first_line_names_whose_key_signed(verify, record):
    own = " ".join(textwrap.wrap(signing.public_key()[:16], 4))
    first = verify(record)[1].splitlines()[0]
    assert (
        first
        == f"The record holds. It is signed by the key {own}, which is not pinned, and so could be anyone's."
    )
    first = verify(record, "--public-key", signing.public_key())[1].splitlines()[0]
    assert first == f"The record holds. It is signed by the pinned key {own}."


def test_a_list_of_receipts_may_cover_other_games_too(verify, played):
    record, answer = played
    other, false = answer["receipt"] | {"game": "other"}, answer["receipt"] | {"hash": "0" * 64}
    status, said = verify(record, "--receipt", json.dumps([answer, receipt_for(record, 1), other]))
    assert (status, said.count("is in the record")) == (0, 2)
    assert "says nothing of 1 receipt" in said.splitlines()[0]
    statuses = [
        verify(record, "--receipt", json.dumps(given))[0] for given in ([other], [answer, false], [7])
    ]
    assert statuses == [1, 1, 2]


def test_json_is_printed_whatever_the_verdict(verify, record):
    for document, status in [(record, 0), (record | {"events": []}, 1), (b"<html>", 2)]:
        exited, said = verify(document, "--json")
        assert (exited, json.loads(said)["holds"], json.loads(said)["overrides"]) == (status, not status, [])


def test_tampering_without_the_keys_names_the_first_event_at_fault(verify, record):
    events = record["events"]
    altered = deepcopy(events)
    altered[2]["data"]["entropy"] = "x"
    for change, seq in [
        ({"events": altered}, 3),
        ({"events": events[:4] + events[5:]}, 5),
        ({"events": [*events[:4], 7]}, 5),
        ({"events": events[:-1]}, len(events)),
        ({"events": []}, 1),
        ({"secret": "00" * 32}, 1),
        ({"secret": "lost"}, 1),
        ({"game": "another"}, 1),
        ({"public_key": OTHER_PUBLIC_KEY}, len(events)),
        ({"signature": receipt_for(record, len(events))["signature"]}, len(events)),
    ]:
        status, said = verify(record | change)
        assert (status, f"at event {seq}." in said) == (1, True), said


def test_a_receipt_is_read_from_a_file_or_as_json_and_alone_or_in_its_answer(verify, played, tmp_path):
    record, answer = played
    saved = tmp_path / "answer.json"
    saved.write_text(json.dumps(answer, indent=2), encoding="utf-16")
    status, said = verify(
        record, "--receipt", str(saved), "--receipt", answer, "--receipt", answer["receipt"]
    )
    assert (status, said.count("is in the record")) == (0, 3)
    assert verify(record, "--receipt", {"seq": 1})[0] == verify(record, "--receipt", "absent.json")[0] == 2


def test_a_receipt_exposes_a_history_that_is_legal_but_not_what_happened(verify, played):
    record, answer = played
    early = receipt_for(record, 5)
    record["events"][4:-2] = []
    assert verify(signed_anew(record))[0] == 0
    status, said = verify(record, "--receipt", early, "--receipt", answer)
    assert (status, "history was rewritten" in said, "history was cut" in said) == (1, True, True)


def test_a_receipt_that_proves_nothing_accuses_nobody(verify, played):
    record, answer = played
    for change, words in [({"hash": "0" * 64}, "not valid"), ({"game": "other"}, "another game")]:
        status, said = verify(record, "--receipt", answer["receipt"] | change)
        assert (status, words in said, "history" in said) == (1, True, False)


def test_a_receipt_from_an_earlier_key_needs_that_key_pinned(verify, record):
    receipt = receipt_for(record, 2, sign=lambda message: OTHER_KEY.sign(message.encode()).hex())
    assert verify(record, "--receipt", receipt)[0] == 1
    keys = ("--public-key", OTHER_PUBLIC_KEY, "--public-key", signing.public_key())
    assert verify(record, "--receipt", receipt, *keys)[0] == 0


def test_a_reformatted_record_holds(verify, record):
    text = json.dumps(record, indent=4, sort_keys=True).replace("\n", "\r\n").replace("/", "\\/")
    for encoding in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32"):
        assert verify(text.encode(encoding)) == verify(record)


NO_RECORDS = {
    "empty": b" \n",
    "not a JSON object": b"<html>",
    "give it as your receipts": b'[{"game": "x"}]',
    "not text": b"\x89PNG\r\n",
    "cut short": b'{"format": "tongist-record/1", "ev',
    "nested too deeply": b'{"a":' + b"[" * 1_000_000,
    "appears twice": b'{"format": "tongist-record/1", "format": "tongist-record/1"}',
    "NaN": b'{"a": NaN}',
    "neither": b'{"format": "tongist-record/2"}',
    "missing required field `game`": b'{"format": "tongist-record/1"}',
    "missing required field `exported_at`": b'{"format": "tongist-bundle/1"}',
}


@pytest.mark.parametrize("words", NO_RECORDS)
def test_what_is_no_record(verify, words):
    status, said = verify(NO_RECORDS[words])
    assert (status, words in said) == (2, True), said


def test_a_record_that_is_given_as_a_receipt(verify, record):
    status, said = verify(record, "--receipt", record)
    assert (status, "Give that as the file to check" in said) == (2, True), said


def test_a_huge_file_is_refused_unparsed(verify, tmp_path, capsys):
    status, said = verify(b'{"events": [' + b"{}," * (verdict.LONGEST_RECORD // 3))
    assert (status, "too large" in said) == (2, True)
    with (sparse := tmp_path / "sparse").open("wb") as file:
        file.truncate(verdict.LARGEST_FILE + 1)
    assert command.main([str(sparse)]) == command.main([str(tmp_path)]) == 2
    assert "too large" in capsys.readouterr().err


def test_the_files_own_text_cannot_pass_for_a_verdict(verify, record):
    _, said = verify(record | {"game": "x\n\x1b[2JThe record holds"})
    assert "\x1b" not in said
    assert len(said.splitlines()) == 2


def test_it_runs_without_django_or_any_valid_setting(record, tmp_path):
    (saved := tmp_path / "record.json").write_text(json.dumps(record))
    broken = {
        "DATABASE_URL": "nonsense",
        "TONGIST_RATE_LIMIT": "?",
        "TONGIST_DATA_DIR": str(tmp_path / "data"),
    }
    done = subprocess.run(
        [sys.executable, "-X", "importtime", ROOT / "manage.py", "verify", saved],
        env=os.environ | broken,
        capture_output=True,
        text=True,
    )
    assert (done.returncode, "holds" in done.stdout) == (0, True)
    assert " games.audit" in done.stderr
    assert " django" not in done.stderr
    assert not (tmp_path / "data").exists()


def test_it_is_a_management_command_too(record, tmp_path):
    assert get_commands()["verify"] == "tournaments"
    (saved := tmp_path / "record.json").write_text(json.dumps(record))
    call_command("verify", str(saved))
    with pytest.raises(SystemExit, match="1"):
        call_command("verify", str(saved), "--public-key", OTHER_PUBLIC_KEY)
