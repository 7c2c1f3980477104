"""The form field of each kind of setting."""

from typing import Any

from django import forms
from django.core.validators import MaxValueValidator
from django.db.models import Q
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from tournaments.admin.kit.fields import DurationField, LocalTimeField, PointsField, TieBreaksField
from tournaments.models import Division, Tournament
from tournaments.models.settings import Kind, Setting


def form_field(setting: Setting, tournament: Tournament) -> forms.Field:
    """It shows the tournament's value."""
    field, value = setting.field, getattr(tournament, setting.field.name)
    label, hint = capfirst(field.verbose_name), str(field.help_text)
    options: dict[str, Any] = {"label": label, "help_text": hint, "initial": value}
    match setting.kind:
        case Kind.DURATION:
            most = min(one.limit_value for one in field.validators if isinstance(one, MaxValueValidator))
            return DurationField(most, required=not field.blank, **options)
        case Kind.LOCAL_TIME:
            return LocalTimeField(tournament.league, value, hint, label=label)
        case Kind.DIVISION:
            divisions = Division.objects.filter(
                Q(season__closed_at=None) | Q(id=tournament.division_id), season__league=tournament.league
            )
            divisions = divisions.select_related("season").order_by("-season__number", "level")
            return forms.ModelChoiceField(divisions, required=False, empty_label=_("No season"), **options)
        case Kind.POINTS:
            return PointsField(max_length=100, **options)
        case Kind.TIE_BREAKS:
            return TieBreaksField(**options)
    plain = field.formfield(initial=value)
    assert plain is not None  # A setting is editable.
    return plain
