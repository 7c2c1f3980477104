"""The serializer field of each kind of setting. They read types, and the services check the values."""

from collections.abc import Iterator
from typing import Any

from django.db import models
from django.utils.text import capfirst
from rest_framework import serializers as s

from games.api.serializers import OptionsField
from tongist.core.api.serializers import Fields, StrictBooleanField, StrictCharField, StrictIntegerField
from tournaments import access
from tournaments.api.fields import LocalTimeField, NumberField, RowField
from tournaments.formats.tie_breaks import TIE_BREAKS
from tournaments.models import Division, Stage
from tournaments.models.settings import Kind, Setting, declared_settings
from tournaments.services.lifecycle.stage_settings import formats_taking


def setting_fields(model: type[models.Model], *, required: bool = True) -> Fields:
    """With `required`, the settings that have no default must be sent."""
    return {name: _field(setting, required) for name, setting in declared_settings(model).items()}


def _field(setting: Setting, required: bool) -> s.Field[Any, Any, Any, Any]:
    field = setting.field
    options: dict[str, Any] = {
        "required": required and not (field.blank or field.has_default()),
        "allow_null": field.null,
        "help_text": " ".join(filter(None, _description(setting))),
    }
    match setting.kind, field:
        case Kind.RULES, _:
            return OptionsField(**options)
        case Kind.DIVISION, _:
            return RowField(_visible_divisions, **options)
        case Kind.LOCAL_TIME, _:
            return LocalTimeField(required=False, hint=options["help_text"])
        case Kind.POINTS, _:
            return s.ListField(child=NumberField(), **options)
        case Kind.TIE_BREAKS, _:
            return s.ListField(child=s.ChoiceField(list(TIE_BREAKS)), **options)
        case _, models.Field() if field.choices:
            return s.ChoiceField([value for value, _ in field.get_choices(include_blank=False)], **options)
        case _, models.BooleanField():
            return StrictBooleanField(**options)
        case _, models.IntegerField():
            return StrictIntegerField(**options)
        case _, models.CharField() | models.TextField():
            return StrictCharField(allow_blank=field.blank, **options)
    raise TypeError(f"The setting {field.name} needs a kind, or a case here.")


def _description(setting: Setting) -> Iterator[str]:
    field = setting.field
    yield f"{capfirst(field.verbose_name)}{', in seconds' * (setting.kind is Kind.DURATION)}."
    if field.model is Stage and setting.by_format:
        yield f"For {' and '.join(f'`{one.name}`' for one in formats_taking(field.name))}."
    yield str(field.help_text)
    if isinstance(field, models.IntegerField) and field.has_default():
        yield f"If not given, {field.default}."


def _visible_divisions(context: Any) -> models.QuerySet[Division]:
    return Division.objects.filter(season__league__in=access.visible_leagues(context["actor"]))
