from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Model, TextField
from django.utils.translation import gettext as _

from games import translation
from tongist.core.problems import Invalid
from tournaments.models.settings import declared_settings


def fill_settings(row: Model, given: Mapping[str, Any], path: str = "") -> list[str]:
    """As `fill`, with each setting's own check first."""
    values = dict(given)
    for name, setting in declared_settings(type(row)).items():
        if setting.clean and name in values:
            try:
                values[name] = setting.clean(row, values[name])
            except ValidationError as error:
                raise Invalid(path + name, " ".join(error.messages)) from None
    return fill(row, values, path)


def fill(row: Model, values: Mapping[str, Any], path: str = "") -> list[str]:
    """Sets `values` on `row`, checks them by the model's own limits, and names those that changed."""
    changed = []
    for name, given in values.items():
        value = given.strip() if isinstance(given, str) else given
        if getattr(row, name, None) != value:
            changed.append(name)
        setattr(row, name, value)
    for field in row._meta.fields:
        # Django leaves a text field's `max_length` to forms.
        most = field.max_length if isinstance(field, TextField) else None
        if most and len(getattr(row, field.name)) > most:
            raise Invalid(
                path + field.name, _("Use at most {most} characters.").format(most=translation.number(most))
            )
    try:
        row.clean_fields(exclude=[field.name for field in row._meta.fields if field.is_relation])
    except ValidationError as error:
        name, reasons = next(iter(error.message_dict.items()))
        raise Invalid(path + name, " ".join(reasons)) from None
    return changed
