"""The keys in a backup, whether they came from files or from settings."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import msgspec
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError
from django.db import connection

from tongist.core import data_folder
from tongist.core.keys import signing
from tongist.core.models import SharedKeys

SECRET_FILE = "secret.key"
SECRET_SETTING_FILE = "restored-secret-key.txt"
HEX_KEY = "^[0-9a-f]{64}$"


class Keys(msgspec.Struct):
    signing_key: Annotated[str, msgspec.Meta(pattern=HEX_KEY)]
    public_keys: list[str]  # the signing key's, and every retired one
    secret_key: str

    @property
    def public_key(self) -> str:
        key = Ed25519PrivateKey.from_private_bytes(bytes.fromhex(self.signing_key))
        return key.public_key().public_bytes_raw().hex()


def of_this_host() -> Keys:
    if SharedKeys._meta.db_table in connection.introspection.table_names():
        needed = SharedKeys.objects.values_list("public_key", flat=True).first()
        if needed and needed not in _known():
            raise CommandError(
                "This database is signed with a key that this host lacks, so the backup would lack it too. "
                "Run this with the server's own TONGIST_DATA_DIR and TONGIST_SIGNING_KEY."
            )
    signing_key = settings.SIGNING_KEY or data_folder.stored_key(settings.DATA_DIR / signing.KEY_FILE)
    return Keys(signing_key, signing.public_keys(), str(settings.SECRET_KEY))


def require_usable(keys: Keys) -> None:
    """A setting wins over any file that a restore could write."""
    if settings.SIGNING_KEY and keys.public_key not in _known():
        raise CommandError(
            "TONGIST_SIGNING_KEY is not the key of this backup. Use the settings that it was made with, or "
            f"add its public key, {keys.public_key}, to TONGIST_RETIRED_PUBLIC_KEYS on every host."
        )


@contextmanager
def installed(keys: Keys, aside: Path) -> Iterator[list[str]]:
    """Gives what was done. If the block fails, the old data stays in place, and so gets its keys back."""
    folder: Path = settings.DATA_DIR
    wanted, told = _files_for(keys, folder)
    if replaced := [name for name in wanted if (folder / name).exists()]:
        aside.mkdir(mode=0o700, exist_ok=True)
        for name in replaced:
            shutil.copy2(folder / name, aside)
        told.append(f"The key files that were there are in {aside}.")
    try:
        for name, text in wanted.items():
            data_folder.replace(folder / name, text)
        yield told
    except BaseException:
        for name in reversed(wanted):
            if name in replaced:
                (aside / name).replace(folder / name)
            else:
                (folder / name).unlink(missing_ok=True)
        raise


def _files_for(keys: Keys, folder: Path) -> tuple[dict[str, str], list[str]]:
    """No public key is dropped, so the old data still verifies even if the restore is killed."""
    known, wanted, told = _known(), {}, []
    if keys.public_key in known:
        # It may have been rotated since, and for a good reason.
        told.append("This host keeps its own signing key, since it knows the backup's.")
    else:
        wanted[signing.KEY_FILE] = keys.signing_key
        told.append(f"The backup's signing key is now in {folder}.")
    every_key = dict.fromkeys([*keys.public_keys, *known])
    if wanted:
        every_key.pop(keys.public_key, None)
    if every_key and (wanted or not every_key.keys() <= set(known)):
        # First, so that no signature is without its key at any moment.
        wanted = {signing.RETIRED_FILE: "\n".join(every_key), **wanted}
    has_own_secret = keys.public_key in known and _holds_key(folder / SECRET_FILE)
    if not settings.CONFIGURED_SECRET_KEY and not has_own_secret:
        if re.fullmatch(HEX_KEY, keys.secret_key):
            wanted[SECRET_FILE] = keys.secret_key
        else:
            wanted[SECRET_SETTING_FILE] = keys.secret_key
            told.append(f"Set TONGIST_SECRET_KEY to the text in {folder / SECRET_SETTING_FILE}.")
    return wanted, told


def _known() -> list[str]:
    """This host's public keys. It generates none."""
    has_key = settings.SIGNING_KEY or _holds_key(settings.DATA_DIR / signing.KEY_FILE)
    return signing.public_keys() if has_key else list(settings.RETIRED_PUBLIC_KEYS)


def _holds_key(file: Path) -> bool:
    try:
        return file.exists() and bool(data_folder.stored_key(file))
    except ImproperlyConfigured:
        return False
