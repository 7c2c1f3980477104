"""Marks a model's field as a setting. The admin's form, the API and the services all read it from there."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, TypeVar

from django.db import models
from django.utils.translation import gettext_noop

F = TypeVar("F", bound="models.Field[Any, Any]")
Cleaner = Callable[[Any, Any], Any]


class Section(Enum):
    """The parts of the admin's form, in order, with their headings."""

    BASICS = None
    ENTRIES = gettext_noop("Entries")
    TIMES = gettext_noop("Times")
    ABSENCES = gettext_noop("Absences")
    DISPUTES = gettext_noop("Disputes")
    STANDINGS = gettext_noop("Standings")
    RULES = gettext_noop("Rules of play")


class Kind(Enum):
    """How a value is typed and sent, where its field's class does not tell."""

    PLAIN = auto()
    DURATION = auto()
    LOCAL_TIME = auto()
    DIVISION = auto()
    POINTS = auto()
    TIE_BREAKS = auto()
    RULES = auto()


@dataclass(frozen=True)
class Setting:
    field: "models.Field[Any, Any]"
    section: Section
    kind: Kind
    clean: Cleaner | None
    fixed_at_start: bool
    by_format: bool


_declared: list[Setting] = []


def setting(
    field: F,
    section: Section = Section.BASICS,
    *,
    kind: Kind = Kind.PLAIN,
    clean: Cleaner | None = None,
    fixed_at_start: bool = False,
    by_format: bool = False,
) -> F:
    """The field gives the label, the help text, the default and the limits.

    `clean` takes the row and what was given, and returns what to store or raises a `ValidationError`.
    `fixed_at_start` is for whatever results or seatings rest on. A stage's setting is `by_format` if only the
    formats that name it in their `options` take it.
    """
    _declared.append(Setting(field, section, kind, clean, fixed_at_start, by_format))
    return field


def declared_settings(model: type[models.Model]) -> dict[str, Setting]:
    """By name, in the order of their declaration."""
    return {one.field.name: one for one in _declared if one.field.model is model}
