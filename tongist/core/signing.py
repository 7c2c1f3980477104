"""The server's Ed25519 key, which signs receipts and records."""

from functools import cache
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from django.conf import settings

from tongist.core.data_folder import stored_key


def sign(message: str) -> str:
    return _private_key().sign(message.encode()).hex()


def public_key() -> str:
    return _private_key().public_key().public_bytes_raw().hex()


def public_keys() -> list[str]:
    """The current key, then those that signed older records."""
    return list(dict.fromkeys([public_key(), *settings.RETIRED_PUBLIC_KEYS]))


def _private_key() -> Ed25519PrivateKey:
    return _load_key(settings.SIGNING_KEY, settings.DATA_DIR)


@cache
def _load_key(given: str, folder: Path) -> Ed25519PrivateKey:
    return Ed25519PrivateKey.from_private_bytes(bytes.fromhex(given or stored_key(folder / "signing.key")))
