import re
from collections.abc import Mapping, Sequence
from typing import Any
from uuid import UUID

from django import forms
from django.db.models import QuerySet

from tongist.accounts.models import User
from tournaments import access
from tournaments.models import Division, DivisionMember, Season
from tournaments.services import seasons
from tournaments.services.journal import MAX_REASON_LENGTH

SEASON_FIELDS = forms.fields_for_model(Season, ["name", "best_results", "promoted"])


def _reason_field() -> forms.CharField:
    return forms.CharField(
        required=False, max_length=MAX_REASON_LENGTH, help_text="Optional, for the journal."
    )


class SeasonForm(forms.Form):
    name = SEASON_FIELDS["name"]
    best_results = SEASON_FIELDS["best_results"]
    promoted = SEASON_FIELDS["promoted"]


class NewSeasonForm(SeasonForm):
    divisions = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 4}),
        help_text="One name a line, the top division first. Leave it empty for a single table.",
    )

    def clean_divisions(self) -> list[str]:
        return [line for line in self.cleaned_data["divisions"].splitlines() if line.strip()]


class EndForm(forms.Form):
    name = forms.CharField(label="Name of the next season", max_length=120)
    reason = _reason_field()


class DivisionForm(forms.Form):
    name = forms.CharField(max_length=120)


class PlayersField(forms.ModelMultipleChoiceField):  # type: ignore[type-arg]
    widget = forms.CheckboxSelectMultiple

    def __init__(
        self, players: QuerySet[User], elsewhere: Mapping[UUID, str] | None = None, **options: Any
    ) -> None:
        self.elsewhere = elsewhere or {}
        super().__init__(players, label="Players", **options)

    def label_from_instance(self, obj: User) -> str:
        name = f"{obj.display_name} ({obj.username})" if obj.display_name else obj.username
        return f"{name}, now in {self.elsewhere[obj.id]}" if obj.id in self.elsewhere else name


class PlaceForm(forms.Form):
    usernames = forms.CharField(
        label="Others, by username",
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text="One a line, or with commas between them.",
    )
    reason = _reason_field()

    def __init__(self, data: Any, division: Division) -> None:
        super().__init__(data)
        known = access.players_of(division.season.league).filter(is_active=True)
        members = DivisionMember.objects.filter(division__season=division.season)
        elsewhere = dict(members.values_list("player_id", "division__name"))
        self.fields["players"] = PlayersField(
            known.exclude(divisions__division=division), elsewhere, required=False
        )
        self.order_fields(["players"])

    def clean_usernames(self) -> list[str]:
        return re.findall(r"[^\s,;]+", self.cleaned_data["usernames"])


class RemoveForm(forms.Form):
    reason = _reason_field()

    def __init__(self, data: Any, division: Division) -> None:
        super().__init__(data)
        self.fields["players"] = PlayersField(seasons.members_of(division))
        self.order_fields(["players"])


class EnterForm(forms.Form):
    def __init__(self, data: Any, players: Sequence[User]) -> None:
        super().__init__(data)
        ids = [player.id for player in players]
        self.fields["players"] = PlayersField(User.objects.filter(id__in=ids), initial=ids)
