"""Rule options as ordinary form fields."""

from collections.abc import Mapping
from typing import Any

import msgspec
from django import forms
from django.utils.translation import gettext_lazy, pgettext_lazy

from games.engine.power_cards import POWER_CARDS, description_of, title_of
from games.engine.rules import LIMITS, NULLABLE, SWAP_DISCARDS, Rules
from games.presentation.options import OPTION_TEXTS
from games.services.house_bots import LEVELS, USUAL_LEVEL

OPTIONS = Rules.__struct_fields__
# `decks` has no one default: it follows the size of each table.
DEFAULT_OPTIONS = {**msgspec.structs.asdict(Rules()), "decks": None}


def level_field() -> forms.Field:
    return forms.TypedChoiceField(
        label=gettext_lazy("The bots' level"),
        choices=LEVELS,
        initial=USUAL_LEVEL,
        required=False,
        empty_value=USUAL_LEVEL,
    )


def option_fields() -> dict[str, forms.Field]:
    return {name: _field(name) for name in OPTIONS}


def chosen_options(cleaned: Mapping[str, Any]) -> dict[str, Any]:
    return {name: cleaned[name] for name in OPTIONS if cleaned[name] is not None or name in NULLABLE}


def _field(name: str) -> forms.Field:
    label, help_text = map(gettext_lazy, OPTION_TEXTS[name])
    default = DEFAULT_OPTIONS[name]
    common: dict[str, Any] = {"label": label, "help_text": help_text, "initial": default}
    if name in LIMITS:
        lowest, highest = LIMITS[name]
        return forms.IntegerField(min_value=lowest, max_value=highest, required=default is not None, **common)
    if name == "power_cards":
        return forms.MultipleChoiceField(
            choices=_power_cards, widget=forms.CheckboxSelectMultiple, required=False, **common
        )
    if name == "swap_discard":
        ends = {"bottom": pgettext_lazy("draw pile", "bottom"), "top": pgettext_lazy("draw pile", "top")}
        return forms.ChoiceField(choices=[(end, ends[end]) for end in SWAP_DISCARDS], **common)
    return forms.BooleanField(required=False, **common)


def _power_cards() -> list[tuple[str, str]]:
    return [(card, f"{title_of(card)}: {description_of(card)}") for card in POWER_CARDS]
