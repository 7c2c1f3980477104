"""A database's tables as its own migrations left them, which may be behind this program's models."""

from collections.abc import Collection

from django.db import connection, connections
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from tongist.core.db.versions import Migration, refuse_newer


def applied_migrations(alias: str) -> list[Migration]:
    return sorted(MigrationRecorder(connections[alias]).applied_migrations())


def models_after(migrations: Collection[Migration], holder: str) -> list[type[Model]]:
    """Every model with a table. `holder` names whatever has had these migrations, for an error."""
    refuse_newer(migrations, holder)
    apps = MigrationLoader(None).project_state(list(migrations)).apps
    models = apps.get_models(include_auto_created=True)
    return [model for model in models if model._meta.managed and not model._meta.proxy]


def create_tables(migrations: Collection[Migration]) -> None:
    """Unlike `migrate`, this adds no triggers, content types or permissions."""
    executor = MigrationExecutor(connection)
    graph = executor.loader.graph
    in_order = dict.fromkeys(step for wanted in migrations for step in graph.forwards_plan(wanted))
    executor.migrate(list(migrations), [(executor.loader.get_migration(*step), False) for step in in_order])
