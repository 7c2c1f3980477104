"""A tournament's settings as one form."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, cast

from django import forms
from django.forms.utils import ErrorDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.engine.rules import LIMITS
from games.forms import OPTIONS, chosen_options, option_fields
from tournaments.admin.kit.actions import Fieldsets
from tournaments.admin.kit.fields import DurationField, reason_field
from tournaments.admin.setup import stage_fields
from tournaments.admin.setup.setting_fields import form_field
from tournaments.formats.tie_breaks import default_order
from tournaments.models import Stage, Tournament
from tournaments.models.cleaning import DEFAULT_TURN_SECONDS
from tournaments.models.settings import Kind, Section, declared_settings
from tournaments.services.lifecycle import first_round
from tournaments.services.lifecycle.stage_settings import MAX_STAGES

# The rule options that an organiser looks for among the settings. The rest are under the rules.
OPTION_SECTIONS = {"teams": Section.ENTRIES, "turn_seconds": Section.TIMES}
# A new tournament's form folds these away, each under a word on what it holds.
FOLDED = {
    Section.ENTRIES: gettext_lazy("A cap, check-in, seeds, teams, and keeping club-mates apart"),
    Section.ABSENCES: gettext_lazy("Rounds away and no-shows"),
    Section.DISPUTES: gettext_lazy("How long there is for them"),
    Section.STANDINGS: gettext_lazy("Points and tie-breaks"),
    Section.RULES: gettext_lazy("The target score, tokens and special cards"),
}
# The page hides each of these unless the other settings have the values that give it a meaning.
_ONLINE, _AT_THE_BOARD = {"over_the_board": False}, {"over_the_board": True}
_REPORTED = _AT_THE_BOARD | {"self_report": True}
SHOWN_WITH: dict[str, Mapping[str, bool | str]] = {
    "self_report": _AT_THE_BOARD,
    "round_seconds": _AT_THE_BOARD,
    "confirm_seconds": _REPORTED,
    "unconfirmed_stands": _REPORTED,
    "start_seconds": _ONLINE,
    "turn_seconds": _ONLINE,
    "check_in_until": {"check_in": True},
    "deadline_rule": {"scheduling": Tournament.Scheduling.AGREED},
}


class SettingsForm(forms.Form):
    """`tournament` is not saved yet if it is new. `preset` overrides its values, rule options included."""

    def __init__(
        self,
        data: Any,
        tournament: Tournament,
        stages: Sequence[Mapping[str, Any]],
        preset: Mapping[str, Any] | None = None,
        *,
        read_only: bool = False,
    ) -> None:
        self.started = tournament.status != Tournament.Status.OPEN
        self.stages_fixed = self.started or read_only
        self.folded = FOLDED if tournament._state.adding else {}
        self.restaging = bool(data) and "restage" in data and not self.stages_fixed
        initial = {"turn_seconds": DEFAULT_TURN_SECONDS, **tournament.rules, **(preset or {})}
        initial["tie_breaks"] = tournament.tie_breaks
        if tournament._state.adding:
            first = Stage(**stages[0])
            sides = first.table_size // (2 if initial.get("teams") else 1)
            initial["tie_breaks"] = default_order(first.format, sides)
        super().__init__(stage_fields.restaged(data) if self.restaging else data, initial=initial)

        # The rules are a field for each option.
        self.declared = {
            name: one for name, one in declared_settings(Tournament).items() if one.kind is not Kind.RULES
        }
        self.fields |= {name: form_field(one, tournament) for name, one in self.declared.items()}
        self.fields |= option_fields() | {"turn_seconds": _turn_field()}
        if not self.started:
            self.fields["first_round_at"].help_text += " " + _("Rounds on a fixed schedule need it.")
        for name, values in SHOWN_WITH.items():
            cast(Any, self.fields[name]).shown_with = json.dumps(values)
        if self.is_bound and not self.stages_fixed:
            stages = [{}] * stage_fields.stage_count(self.data)
        self.stages = [
            stage_fields.fields_of_stage(index, values, last=index == len(stages) - 1)
            for index, values in enumerate(stages)
        ]
        for fields in self.stages:
            self.fields |= fields
        for name, field in self.fields.items():
            fixed = name not in self.declared or self.declared[name].fixed_at_start
            field.disabled = read_only or (self.started and fixed)
        if self.started and not read_only:
            self.fields["reason"] = reason_field()
            self.fields["first_round_at"].help_text += f" {first_round.effect_in_words(tournament)}"

    @property
    def may_add_stage(self) -> bool:
        return not self.stages_fixed and len(self.stages) < MAX_STAGES

    @property
    def stage_rows(self) -> list[list[forms.BoundField]]:
        return [[self[name] for name in fields] for fields in self.stages]

    @property
    def fieldsets(self) -> Fieldsets:
        sections = {name: one.section for name, one in self.declared.items()}
        for name in sorted(OPTIONS, key=lambda name: name == "power_cards"):
            sections[name] = OPTION_SECTIONS.get(name, Section.RULES)
        parts: dict[Section, dict[str, Any]] = {
            part: {"fields": [name for name in sections if sections[name] is part]} for part in Section
        }
        for part, summary in self.folded.items():
            parts[part] |= {"classes": ["collapse"], "description": summary}
        return [
            *((part.value and _(part.value), options) for part, options in parts.items()),
            (None, {"fields": [name for name in self.fields if name == "reason"]}),
        ]

    def full_clean(self) -> None:
        """Adding or removing a stage shows the form again, and finds no fault with it yet."""
        if self.restaging:
            self._errors = ErrorDict()
        else:
            super().full_clean()

    def is_valid(self) -> bool:
        return not self.restaging and super().is_valid()

    def settings(self) -> dict[str, Any]:
        cleaned = self.cleaned_data
        chosen = {name: cleaned[name] for name in self.declared if not self.fields[name].disabled}
        for name, one in self.declared.items():
            # The form shows minutes only, and cannot tell apart the two times of a repeated hour.
            if one.kind is Kind.LOCAL_TIME and name not in self.changed_data:
                chosen.pop(name, None)
        # Left alone, they follow the format.
        if chosen.get("tie_breaks") == self.initial["tie_breaks"]:
            del chosen["tie_breaks"]
        if self.started:
            return chosen | {"reason": cleaned["reason"]}
        stages = [stage_fields.chosen_stage(index, cleaned) for index in range(len(self.stages))]
        return chosen | {"stages": stages, "rules": chosen_options(cleaned)}


def _turn_field() -> forms.Field:
    return DurationField(
        LIMITS["turn_seconds"][1],
        required=False,
        label=_("Time for a turn"),
        help_text=_("Online, the cheapest card is played when it runs out. Leave empty for no clock."),
    )
