"""What can still be changed about the stages of a tournament that is under way."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.forms.utils import ErrorDict
from django.http import QueryDict
from django.utils.translation import gettext_lazy

from tournaments.admin.kit.fields import reason_field
from tournaments.admin.setup import stage_fields
from tournaments.log.restaging import changeable_in_play
from tournaments.models.names import stage_name
from tournaments.services.lifecycle.stage_settings import MAX_STAGES

_WORDS = {
    "rounds": (
        gettext_lazy("Rounds in all"),
        gettext_lazy("With those already played. Lower it to drop rounds, or raise it to add some."),
    ),
    "advance": (gettext_lazy("Go on to the next stage"), gettext_lazy("From all groups together.")),
}


class StagesForm(forms.Form):
    """The first `begun` of `stages` have begun, and the last of those is in play, with `rounds` in all."""

    def __init__(
        self, data: QueryDict | None, stages: Sequence[Mapping[str, Any]], begun: int, rounds: int
    ) -> None:
        self.begun, self.rounds = stages[:begun], rounds
        self.restaging = data is not None and "restage" in data
        if data is not None:
            data = self._with_begun(data)
            stages = [*self.begun, *[{}] * (stage_fields.stage_count(data) - begun)]
        super().__init__(data)
        rows = [
            stage_fields.fields_of_stage(index, values, last=index == len(stages) - 1)
            for index, values in enumerate(stages)
        ]
        self.in_play: dict[str, forms.Field] = {}
        for name in changeable_in_play(stages[begun - 1]["format"]):
            if field := rows[begun - 1].get(key := f"stages.{begun - 1}.{name}"):
                (field.label, field.help_text), field.formats = _WORDS[name], None  # type: ignore[attr-defined]
                if name == "rounds":
                    field.initial, field.required = rounds, True
                self.in_play[key] = field
        self.to_come = rows[begun:]
        for fields in (self.in_play, *self.to_come, {"reason": reason_field()}):
            self.fields |= fields

    @property
    def heading(self) -> str:
        return str(stage_name(len(self.begun), self.begun[-1]["format"]))

    @property
    def in_play_row(self) -> list[forms.BoundField]:
        return [self[name] for name in self.in_play]

    @property
    def rows_to_come(self) -> list[tuple[int, list[forms.BoundField]]]:
        """Each with its stage's index."""
        return [(at, [self[name] for name in row]) for at, row in enumerate(self.to_come, len(self.begun))]

    @property
    def may_add_stage(self) -> bool:
        return len(self.begun) + len(self.to_come) < MAX_STAGES

    def full_clean(self) -> None:
        """Adding or removing a stage shows the form again, and finds no fault with it yet."""
        if self.restaging:
            self._errors = ErrorDict()
        else:
            super().full_clean()

    def is_valid(self) -> bool:
        return not self.restaging and super().is_valid()

    def stages(self) -> list[Mapping[str, Any]]:
        cleaned, begun = self.cleaned_data, len(self.begun)
        typed = {key.rpartition(".")[2]: cleaned[key] for key in self.in_play}
        if typed.get("rounds") == self.rounds:
            del typed["rounds"]  # It may have been left to the format, for each group by its size.
        later = (stage_fields.chosen_stage(begun + at, cleaned) for at in range(len(self.to_come)))
        in_play = {**self.begun[-1], **typed}
        if not self.to_come:
            in_play["advance"] = None
        return [*self.begun[:-1], in_play, *later]

    def _with_begun(self, data: QueryDict) -> QueryDict:
        """The page has no field for their formats, by which stages are counted."""
        whole = data.copy()
        for index, stage in enumerate(self.begun):
            whole[f"stages.{index}.format"] = stage["format"]
        of_begun = data.get("restage") in [str(index) for index in range(len(self.begun))]
        return stage_fields.restaged(whole) if self.restaging and not of_begun else whole
