"""A tournament's settings as one form."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.db.models import Q
from django.forms.utils import ErrorDict

from games.engine.rules import LIMITS
from games.forms import OPTIONS, chosen_options, option_fields
from tournaments.admin import stage_fields
from tournaments.admin.fields import DurationField, LocalTimeField, PointsField, TieBreaksField, reason_field
from tournaments.admin.pages import Fieldsets
from tournaments.models import Division, Tournament
from tournaments.models.tournament import LONGEST_WAIT_SECONDS
from tournaments.services.setup import DEFAULT_TURN_SECONDS, FIXED_AT_START
from tournaments.services.stage_settings import MAX_STAGES

BASICS = ["name", "division", "over_the_board", "draft_rounds"]
ENTRIES = ["capacity", "seeding", "self_entry", "check_in"]
TIMES = ["first_round_at", "days_between_rounds", "start_seconds"]
SCORING = ["place_points", "tie_breaks"]
DISPUTES = ["dispute_window_seconds", "dispute_lapse_seconds"]
SETTINGS = [*BASICS, *ENTRIES, *TIMES, *DISPUTES, *SCORING]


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
        self.restaging = bool(data) and "restage" in data and not self.stages_fixed
        initial = {name: getattr(tournament, name) for name in SETTINGS if name != "first_round_at"}
        initial |= {"turn_seconds": DEFAULT_TURN_SECONDS, **tournament.rules, **(preset or {})}
        initial["place_points"] = ", ".join(initial["place_points"])
        super().__init__(stage_fields.restaged(data) if self.restaging else data, initial=initial)

        self.fields |= forms.fields_for_model(Tournament, SETTINGS) | option_fields()
        self.fields |= _friendly_fields(tournament)
        if self.is_bound and not self.stages_fixed:
            stages = [{}] * stage_fields.stage_count(self.data)
        self.stages = [
            stage_fields.fields_of_stage(index, values, last=index == len(stages) - 1)
            for index, values in enumerate(stages)
        ]
        for fields in self.stages:
            self.fields |= fields
        for name, field in self.fields.items():
            fixed = name in (*FIXED_AT_START, *OPTIONS) or name.startswith("stages.")
            field.disabled = read_only or (self.started and fixed)
        if self.started and not read_only:
            self.fields["reason"] = reason_field()

    @property
    def may_add_stage(self) -> bool:
        return not self.stages_fixed and len(self.stages) < MAX_STAGES

    @property
    def stage_rows(self) -> list[list[forms.BoundField]]:
        return [[self[name] for name in fields] for fields in self.stages]

    @property
    def fieldsets(self) -> Fieldsets:
        rules = [name for name in OPTIONS if name not in ("teams", "turn_seconds", "power_cards")]
        return [
            (None, {"fields": BASICS}),
            ("Entries", {"fields": [*ENTRIES, "teams"]}),
            ("Times", {"fields": [*TIMES, "turn_seconds"]}),
            ("Disputes", {"fields": DISPUTES}),
            ("Standings", {"fields": SCORING}),
            ("Rules of play", {"fields": [*rules, "power_cards"]}),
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
        chosen = {name: cleaned[name] for name in SETTINGS if not self.fields[name].disabled}
        # The form shows minutes only, and cannot tell apart the two times of a repeated hour.
        if "first_round_at" not in self.changed_data:
            del chosen["first_round_at"]
        if self.started:
            return chosen | {"reason": cleaned["reason"]}
        stages = [stage_fields.chosen_stage(index, cleaned) for index in range(len(self.stages))]
        return chosen | {"stages": stages, "rules": chosen_options(cleaned)}


def _friendly_fields(tournament: Tournament) -> dict[str, forms.Field]:
    league = tournament.league
    divisions = Division.objects.filter(
        Q(season__closed_at=None) | Q(id=tournament.division_id), season__league=league
    )
    return {
        "division": forms.ModelChoiceField(
            divisions.select_related("season").order_by("-season__number", "level"),
            required=False,
            label="Counts for",
            empty_label="No season",
            help_text="The season table that its results go into.",
        ),
        "first_round_at": LocalTimeField(
            league, tournament.first_round_at, "If not given, as soon as you start.", label="First round"
        ),
        "start_seconds": DurationField(
            LONGEST_WAIT_SECONDS,
            label="Time to sit down",
            help_text="Online, a player who is not ready this long after a table opens forfeits it.",
        ),
        "turn_seconds": DurationField(
            LIMITS["turn_seconds"][1],
            required=False,
            label="Time for a turn",
            help_text="Online, the cheapest card is played when it runs out. Leave empty for no clock.",
        ),
        **{
            name: DurationField(
                LONGEST_WAIT_SECONDS, required=False, label=field.label, help_text=field.help_text
            )
            for name, field in forms.fields_for_model(Tournament, DISPUTES).items()
        },
        "place_points": PointsField(
            label="Points by place",
            max_length=100,
            help_text="From first to last, as in 3, 2, 1, 0. They are spread fairly over other table sizes.",
        ),
        "tie_breaks": TieBreaksField(label="Tie-breaks, in order"),
    }
