import stat
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.exceptions import ImproperlyConfigured

from tongist.core.data_folder import stored_key
from tongist.core.keys import signing
from tongist.core.keys.signatures import is_signed_by


def test_a_signature_holds_for_its_message_and_key_alone(settings):
    key, signature = signing.public_key(), signing.sign("10♥")
    assert is_signed_by(key, "10♥", signature)
    assert not is_signed_by(key, "10♦", signature)
    settings.SIGNING_KEY = "11" * 32
    assert not is_signed_by(signing.public_key(), "10♥", signature)


@pytest.mark.parametrize("junk", ["", "zz", "ab", "é", "\ud800"])
def test_malformed_values_have_signed_nothing(junk):
    key, signature = signing.public_key(), signing.sign("text")
    assert not is_signed_by(junk, "text", signature)
    assert not is_signed_by(key, junk, signature)
    assert not is_signed_by(key, "text", junk)


def test_hosts_that_are_given_a_key_agree_and_store_none(settings, tmp_path):
    settings.SIGNING_KEY = "11" * 32
    signatures = set()
    for host in ("one", "two"):
        settings.DATA_DIR = tmp_path / host
        signatures.add(signing.sign("text"))
    assert len(signatures) == 1
    assert list(tmp_path.iterdir()) == []


def test_the_current_key_is_listed_first_and_once(settings):
    settings.RETIRED_PUBLIC_KEYS = ["22" * 32, signing.public_key()]
    assert signing.public_keys() == [signing.public_key(), "22" * 32]


def test_a_key_is_generated_once_and_for_its_owner_alone(tmp_path):
    file = tmp_path / "new" / "signing.key"
    with ThreadPoolExecutor(8) as threads:
        assert len(set(threads.map(stored_key, [file] * 8))) == 1
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert list(file.parent.iterdir()) == [file]


def test_a_key_is_generated_on_a_drive_with_no_hard_links(tmp_path, monkeypatch):
    def refuse(*arguments, **options):
        raise PermissionError("exFAT has none")

    monkeypatch.setattr("os.link", refuse)
    assert stored_key(tmp_path / "signing.key") == (tmp_path / "signing.key").read_text().strip()


def test_a_key_saved_by_a_windows_editor_is_the_same_key(tmp_path):
    file = tmp_path / "signing.key"
    file.write_text("AB" * 32 + "\r\n", encoding="utf-8-sig")
    assert stored_key(file) == "ab" * 32


@pytest.mark.parametrize("content", [b"", b"abcd", b"\xff\xfe"])
def test_a_damaged_key_is_reported_and_never_replaced(tmp_path, content):
    file = tmp_path / "signing.key"
    file.write_bytes(content)
    with pytest.raises(ImproperlyConfigured, match=r"signing\.key does not hold a key"):
        stored_key(file)
    assert file.read_bytes() == content
