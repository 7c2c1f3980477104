"""A tournament's stages as form fields, named as the services name them: stages.0.format and so on."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.http import QueryDict

from tournaments.formats.registry import FORMATS
from tournaments.models import Stage
from tournaments.models.settings import declared_settings
from tournaments.models.tournament import format_choices
from tournaments.services.lifecycle.stage_settings import MAX_STAGES, formats_taking


def stage_count(data: Mapping[str, Any]) -> int:
    return next((index for index in range(1, MAX_STAGES) if f"stages.{index}.format" not in data), MAX_STAGES)


def fields_of_stage(index: int, values: Mapping[str, Any], *, last: bool) -> dict[str, forms.Field]:
    names = [name for name in declared_settings(Stage) if not (last and name == "advance")]
    fields: dict[str, Any] = forms.fields_for_model(Stage, names)
    fields["format"].choices = format_choices()
    for name, field in fields.items():
        field.initial = values.get(name, field.initial)
        takers = [format_.name for format_ in formats_taking(name)]
        # The page hides the field under any other format.
        field.formats = takers if len(takers) < len(FORMATS) else None
        field.required = field.required and not field.formats
    return {f"stages.{index}.{name}": field for name, field in fields.items()}


def chosen_stage(index: int, cleaned: Mapping[str, Any]) -> dict[str, Any]:
    """Leaves out what the chosen format does not use, whatever was typed there."""
    values = {name: cleaned.get(f"stages.{index}.{name}") for name in declared_settings(Stage)}
    format_ = FORMATS[cleaned[f"stages.{index}.format"]]
    return {
        name: value for name, value in values.items() if value is not None and format_ in formats_taking(name)
    }


def restaged(data: QueryDict) -> QueryDict:
    """What was typed, with the stage added or removed that its `restage` button asks for."""
    stages: list[dict[str, Any]] = [
        {name: data[key] for name in declared_settings(Stage) if (key := f"stages.{index}.{name}") in data}
        for index in range(stage_count(data))
    ]
    if data["restage"] == "add":
        stages.append({"format": "knockout", "table_size": "4", "games_per_table": "1", "groups": "1"})
    kept = [stage for index, stage in enumerate(stages) if str(index) != data["restage"]] or stages
    changed = data.copy()
    for key in data:
        if key.startswith("stages."):
            del changed[key]
    for index, stage in enumerate(kept[:MAX_STAGES]):
        changed.update({f"stages.{index}.{name}": value for name, value in stage.items()})
    return changed
