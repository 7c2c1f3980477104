from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.widgets import AutocompleteSelectMultiple

from games.forms import OPTIONS, chosen_options, option_fields
from tongist.accounts.models import User
from tournaments.admin.pages import Fieldsets
from tournaments.models import Entry, Stage, Tournament
from tournaments.services.setup import DEFAULT_TURN_SECONDS

TOURNAMENT_FIELDS = ["name", "start_seconds"]
STAGE_FIELDS = ["table_size", "advance_per_table"]


class SettingsForm(forms.Form):
    fieldsets: Fieldsets = [
        (None, {"fields": TOURNAMENT_FIELDS}),
        ("Knockout", {"fields": STAGE_FIELDS}),
        ("Rules of play", {"fields": OPTIONS}),
    ]

    def __init__(self, data: Any, tournament: Tournament | None = None) -> None:
        initial: dict[str, Any] = {"turn_seconds": DEFAULT_TURN_SECONDS}
        if tournament:
            initial |= forms.model_to_dict(tournament) | forms.model_to_dict(tournament.stages.get())
            initial |= tournament.rules
        super().__init__(data, initial=initial)
        self.fields |= forms.fields_for_model(Tournament, TOURNAMENT_FIELDS)
        self.fields |= forms.fields_for_model(Stage, STAGE_FIELDS) | option_fields()

    def settings(self) -> dict[str, Any]:
        cleaned = self.cleaned_data
        return {
            **{name: cleaned[name] for name in TOURNAMENT_FIELDS},
            "stages": [{name: cleaned[name] for name in STAGE_FIELDS}],
            "rules": chosen_options(cleaned),
        }


class EnterForm(forms.Form):
    players = forms.ModelMultipleChoiceField(
        User.objects.filter(is_active=True),
        widget=AutocompleteSelectMultiple(Entry._meta.get_field("player"), admin.site),
        help_text="Type a few letters of each name.",
    )
    seed = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=10**6,
        help_text="1 is the best. Players with no seed follow those with one, in order of entry.",
    )
