"""The server's Ed25519 key, which signs receipts and records, and the keys that came before it."""

from functools import lru_cache
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from django.conf import settings
from filelock import FileLock

from tongist.core import data_folder

KEY_FILE = "signing.key"
RETIRED_FILE = "retired-keys.txt"


def sign(message: str) -> str:
    return _private_key().sign(message.encode()).hex()


def key_and_signature(message: str) -> tuple[str, str]:
    """Asked for apart, the two could fall on either side of a rotation."""
    key = _private_key()
    return _public_half(key), key.sign(message.encode()).hex()


def public_key() -> str:
    return _public_half(_private_key())


def public_keys() -> list[str]:
    """The current key, then those that signed older records."""
    return list(dict.fromkeys([public_key(), *_retired(), *settings.RETIRED_PUBLIC_KEYS]))


def has_key() -> bool:
    """Whether there is a key already. Any other use would generate one."""
    return bool(settings.SIGNING_KEY or (settings.DATA_DIR / KEY_FILE).exists())


def new_key() -> tuple[str, str]:
    """A private key and its public half, in hex."""
    key = Ed25519PrivateKey.generate()
    return key.private_bytes_raw().hex(), _public_half(key)


def rotate() -> tuple[str, str]:
    """Replaces the key in the data folder, and returns the old public key and the new."""
    folder: Path = settings.DATA_DIR
    with data_folder.using(folder), FileLock(folder / f"{KEY_FILE}.lock"):
        old, (private, new) = public_key(), new_key()
        # In this order, a crash between the two leaves no signature without its key.
        data_folder.replace(folder / RETIRED_FILE, "\n".join(dict.fromkeys([old, *_retired()])))
        data_folder.replace(folder / KEY_FILE, private)
    return old, new


def _retired() -> list[str]:
    file: Path = settings.DATA_DIR / RETIRED_FILE
    return file.read_text("utf-8-sig", errors="replace").lower().split() if file.exists() else []


def _public_half(key: Ed25519PrivateKey) -> str:
    return key.public_key().public_bytes_raw().hex()


def _private_key() -> Ed25519PrivateKey:
    if settings.SIGNING_KEY:
        return _parse(settings.SIGNING_KEY)
    file = _key_file(settings.DATA_DIR)
    try:
        stat = file.stat()
    except OSError:
        return _parse(data_folder.stored_key(file))
    return _load(file, (stat.st_ino, stat.st_mtime_ns))


@lru_cache(maxsize=4)
def _key_file(folder: Path) -> Path:
    """Joining and hashing a new path would cost each move nearly as much as its signature."""
    return folder / KEY_FILE


@lru_cache(maxsize=4)
def _load(file: Path, version: tuple[int, int]) -> Ed25519PrivateKey:
    """`version` changes with the file, which is how a running server learns of a rotation."""
    return _parse(data_folder.stored_key(file))


@lru_cache(maxsize=4)
def _parse(key: str) -> Ed25519PrivateKey:
    return Ed25519PrivateKey.from_private_bytes(bytes.fromhex(key))
