"""The folder that holds an installation's SQLite file and generated keys. Nothing is made until needed."""

import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError
from filelock import FileLock, ReadWriteLock, Timeout

from tongist.core.syncing import sync_file, sync_folder

KEY_BYTES = 32
SERVING_LOCK = "serving.lock"


@contextmanager
def using(folder: Path) -> Iterator[None]:
    """Create the folder, for its owner alone, and explain any failure to use it."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        yield
    except OSError as error:
        reason = "It is a file" if isinstance(error, FileExistsError) else error.strerror
        raise ImproperlyConfigured(
            f"Cannot use the data folder {folder}: {reason}. Set TONGIST_DATA_DIR to a writable folder."
        ) from error


@contextmanager
def serving_from(folder: Path) -> Iterator[None]:
    """Held by a server for as long as it runs, so that nothing replaces the data under it."""
    with _locked(folder, "Its data is being restored or moved. Wait for that to end.", alone=False):
        yield


@contextmanager
def sole_server(folder: Path) -> Iterator[None]:
    """Refuses while a server uses the folder, and keeps one from starting."""
    with _locked(folder, "Stop the server first.", alone=True):
        yield


@contextmanager
def _locked(folder: Path, advice: str, *, alone: bool) -> Iterator[None]:
    with ExitStack() as held:
        with using(folder):
            (folder / SERVING_LOCK).touch(mode=0o600)
        lock = ReadWriteLock(folder / SERVING_LOCK, blocking=False, is_singleton=False)
        held.callback(lock.close)
        try:
            held.enter_context(lock.write_lock() if alone else lock.read_lock())
        except Timeout:
            raise CommandError(f"The data folder {folder} is in use. {advice}") from None
        yield


def stored_key(file: Path) -> str:
    """The key in this file, in hex. It is generated on first use, and racing processes all get the same."""
    with using(file.parent):
        if not file.exists():
            _generate_key(file)
        content = file.read_bytes()
    with suppress(ValueError):
        key = bytes.fromhex(content.decode("utf-8-sig"))
        if len(key) == KEY_BYTES:
            return key.hex()
    raise ImproperlyConfigured(
        f"{file} does not hold a key of 64 hexadecimal digits. Restore it from a backup."
    )


def replace(file: Path, text: str) -> None:
    """Readers see the old file or the new one, whole. It keeps its owner, even if root writes it."""
    with _draft(file, text) as draft:
        if os.name == "posix" and os.geteuid() == 0:
            owner = (file if file.exists() else file.parent).stat()
            os.chown(draft, owner.st_uid, owner.st_gid)
        draft.replace(file)
    sync_folder(file.parent)


def _generate_key(file: Path) -> None:
    """Under a lock, so that the first process's key stays. A hard link would do, but exFAT has none."""
    lock = file.with_name(f"{file.name}.generating")
    with FileLock(lock):
        if not file.exists():
            replace(file, secrets.token_hex(KEY_BYTES))
    with suppress(OSError):  # Once there is a key, the lock guards nothing.
        lock.unlink()


@contextmanager
def _draft(file: Path, text: str) -> Iterator[Path]:
    descriptor, name = tempfile.mkstemp(dir=file.parent)  # Mode 0600.
    try:
        with os.fdopen(descriptor, "w") as draft:
            draft.write(text + "\n")
            draft.flush()
            sync_file(descriptor)
        yield Path(name)
    finally:
        Path(name).unlink(missing_ok=True)


def last_address(folder: Path) -> str:
    """Where `serve` last listened, so that other commands print links that work."""
    try:
        return (folder / "address").read_text(errors="replace").strip()
    except OSError:
        return ""


@contextmanager
def claiming_address(folder: Path, address: str) -> Iterator[bool]:
    """Stores the address, unless a server that stored its own is still running. Says whether it did."""
    with ExitStack() as held:
        lock = FileLock(folder / "address.lock", blocking=False, mode=0o600)
        with using(folder), suppress(Timeout):
            held.enter_context(lock)
            replace(folder / "address", address)
        yield lock.is_locked
