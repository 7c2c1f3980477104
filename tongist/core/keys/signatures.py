"""Checks Ed25519 signatures. It needs no Django, so a record can be verified anywhere."""

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey


def is_signed_by(public_key: str, message: str, signature: str) -> bool:
    """The key and the signature are in hex. A malformed one has signed nothing."""
    try:
        key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(public_key))
        key.verify(bytes.fromhex(signature), message.encode())
    except (InvalidSignature, ValueError):
        return False
    return True


def fingerprint(public_key: str) -> str:
    """Short enough to compare by eye."""
    return " ".join(public_key[at : at + 4].lower() for at in range(0, 16, 4))
