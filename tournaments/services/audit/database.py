"""What must hold of the database as a whole."""

from collections.abc import Iterator

from django.apps import apps
from django.db import connection
from django.db.models import Count, Exists, ForeignKey, OuterRef
from django.utils.translation import gettext as _

from tongist.core.db.append_only import unguarded_tables


def trigger_faults() -> Iterator[str]:
    for table in unguarded_tables(connection):
        yield _("{table} is no longer append-only. `tongist migrate` puts its triggers back").format(
            table=table
        )


def reference_faults() -> Iterator[str]:
    """Rows that were removed while others still refer to them."""
    for model in apps.get_models():
        for field in model._meta.concrete_fields:
            if not isinstance(field, ForeignKey):
                continue
            target = field.related_model
            there = Exists(target._base_manager.filter(pk=OuterRef(field.attname)))
            orphans = model._base_manager.filter(~there).exclude(**{field.attname: None}).order_by()
            for id_, count in orphans.values_list(field.attname).annotate(count=Count("pk")):
                yield (
                    _("{thing} {id} was removed, and {table} still refers to it (rows: {count})").format(
                        thing=target._meta.verbose_name,
                        id=id_,
                        table=model._meta.db_table,
                        count=count,
                    )
                )
