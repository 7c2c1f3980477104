"""What making and restoring a backup both need from the disk."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from django.core.management import CommandError
from django.db import DatabaseError


def stamp(moment: datetime) -> str:
    """For a name. It sorts by time, and every file system takes it."""
    return f"{moment:%Y-%m-%d-%H%M%S}"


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
