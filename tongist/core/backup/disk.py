"""What making and restoring a backup both need from the disk."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

from django.core.management import CommandError
from django.db import DatabaseError


def stamp(moment: datetime) -> str:
    """For a name. It sorts by time, and every file system takes it."""
    return f"{moment:%Y-%m-%d-%H%M%S}"


def sync_folder(folder: Path) -> None:
    """A rename outlives a power cut only once its folder is written. Not every system can be asked to."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def explaining(failure: str) -> Iterator[None]:
    """A full disk or a lost database gets one line."""
    try:
        yield
    except OSError as error:
        raise CommandError(f"{failure}: {error.strerror or error}.") from error
    except DatabaseError as error:
        cause = str(error).partition("\n")[0]
        raise CommandError(f"{failure}: {cause}") from error
