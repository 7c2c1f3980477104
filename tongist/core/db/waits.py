"""Stored times that only measure a wait, such as a retry's. They follow a clock that is set back.

Times that people were told, or that a record holds, are not among them.
"""

from datetime import datetime, timedelta

from django.db.models import F, Model

_registered: list[tuple[type[Model], str, tuple[str, ...]]] = []


def register(model: type[Model], field: str, *, along_with: tuple[str, ...] = ()) -> None:
    _registered.append((model, field, along_with))


def move_back(step: timedelta, now: datetime) -> None:
    """Call it in a transaction. It waits for no row: whoever holds one is writing it by the new time."""
    for model, field, along_with in _registered:
        rows = model._default_manager
        ahead = rows.filter(**{f"{field}__gt": now}).select_for_update(skip_locked=True)
        moved = {name: F(name) - step for name in (field, *along_with)}
        rows.filter(pk__in=ahead.values("pk")).update(**moved)
