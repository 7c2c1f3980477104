"""Keeps this program off data that a later version has changed in ways that it does not know."""

from collections.abc import Iterable

from django.core.exceptions import ImproperlyConfigured
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

Migration = tuple[str, str]  # an app's label, and the migration's name


def refuse_newer_database() -> None:
    refuse_newer(MigrationRecorder(connection).applied_migrations(), "The database")


def refuse_newer(migrations: Iterable[Migration], holder: str) -> None:
    """`holder` names what has had these migrations. The error is of the kind that ends a worker too."""
    own = MigrationLoader(None).disk_migrations
    squashed = {replaced for migration in own.values() for replaced in migration.replaces}
    if unknown := set(migrations) - own.keys() - squashed:
        raise ImproperlyConfigured(
            f"{holder} comes from a newer Tongist: it has had the migration {'.'.join(min(unknown))}, "
            "which this version does not know. Upgrade Tongist, or restore a backup that this version made."
        )
