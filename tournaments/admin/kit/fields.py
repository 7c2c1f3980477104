"""Form fields that take values as people type them."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django import forms
from django.utils.dateparse import parse_datetime
from django.utils.formats import get_format
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from tournaments.formats.tie_breaks import TIE_BREAKS
from tournaments.models import League
from tournaments.services.base.journal import MAX_REASON_LENGTH
from tournaments.services.disputes.disputes import MAX_TEXT_LENGTH

UNITS = {
    1: gettext_lazy("seconds"),
    60: gettext_lazy("minutes"),
    3600: gettext_lazy("hours"),
    86400: gettext_lazy("days"),
}


def closing_field(openers: list[str]) -> forms.BooleanField:
    """For a form that decides about a table. `openers` name those whose disputes are open there."""
    return forms.BooleanField(
        label=ngettext(
            "Close the dispute by {names} with this", "Close the disputes by {names} with this", len(openers)
        ).format(names=", ".join(openers)),
        required=False,
        initial=True,
        help_text=_(
            "The table's players read your reason. While a dispute is open, later tables wait for it."
        ),
    )


def reason_field(*, required: bool = False) -> forms.Field:
    return forms.CharField(
        label=_("Reason") if required else _("Reason (optional)"),
        required=required,
        max_length=MAX_REASON_LENGTH,
        help_text=_("It goes into the journal."),
    )


def words_field(label: str, hint: str) -> forms.Field:
    widget = forms.Textarea({"rows": 3, "maxlength": MAX_TEXT_LENGTH})
    return forms.CharField(label=label, help_text=hint, widget=widget)


def has_decimal_comma() -> bool:
    return bool(get_format("DECIMAL_SEPARATOR") == ",")


def decimal_input(attrs: dict[str, Any]) -> forms.TextInput | forms.NumberInput:
    """A number box follows the browser's language, not the page's, and can make 15 of a typed 1,5."""
    if has_decimal_comma():
        return forms.TextInput({"inputmode": "decimal", **attrs})
    return forms.NumberInput(attrs)


class DurationWidget(forms.MultiWidget):
    def __init__(self) -> None:
        amount = decimal_input({"min": 0, "step": "any", "aria-label": _("How many")})
        super().__init__([amount, forms.Select({"aria-label": _("Unit")}, list(UNITS.items()))])

    def decompress(self, value: int | None) -> list[int | None]:
        if not value:
            return [None, 60]
        unit = max(unit for unit in UNITS if value % unit == 0)
        return [value // unit, unit]


class DurationField(forms.MultiValueField):
    """A number and a unit, which together give seconds."""

    widget = DurationWidget

    def __init__(self, most: int, **options: Any) -> None:
        self.most = most
        unit = forms.TypedChoiceField(choices=list(UNITS.items()), coerce=int)
        super().__init__([forms.FloatField(min_value=0, localize=True), unit], **options)

    def compress(self, data_list: Sequence[Any]) -> int | None:
        if not data_list or data_list[0] is None:
            return None
        seconds: float = data_list[0] * (data_list[1] or 1)
        if not 1 <= seconds <= self.most:
            raise forms.ValidationError(
                _("Give a time from 1 second to {days} days.").format(days=self.most // 86400)
            )
        return round(seconds)


class LocalTimeField(forms.CharField):
    """Gives a time with no zone. The service places it in the league's, and says if it cannot."""

    widget = forms.DateTimeInput({"type": "datetime-local"})

    def __init__(self, league: League, now: datetime | None, hint: str, **options: Any) -> None:
        initial = f"{now.astimezone(league.zone):%Y-%m-%dT%H:%M}" if now else ""
        zone = _("{zone} time.").format(zone=league.time_zone.replace("_", " "))
        super().__init__(required=False, initial=initial, help_text=f"{zone} {hint}", **options)

    def clean(self, value: Any) -> datetime | None:
        if not (typed := super().clean(value)):
            return None
        try:
            time = parse_datetime(typed)
        except ValueError:
            time = None
        if time is None or not 2000 <= time.year < 3000:
            raise forms.ValidationError(_("Give a date and a time, such as 2030-05-17 19:30."))
        return time


class PointsField(forms.CharField):
    """Reads "3, 2, 1, 0", "3-2-1-0", "3/2/1/0", "1 ½ 0" and "1; 0,5; 0"."""

    def prepare_value(self, value: Any) -> Any:
        if not isinstance(value, list):
            return value
        if has_decimal_comma() and any("." in points for points in value):
            return "; ".join(value).replace(".", ",")
        return ", ".join(value)

    def clean(self, value: Any) -> list[str]:
        typed = super().clean(self.prepare_value(value)).replace("\N{MINUS SIGN}", "-")
        typed = re.sub(r"(\d*)½", lambda half: f"{half[1] or 0}.5", typed)
        parts = re.split(
            r"\s*[;/]\s*|,\s+|\s+[-\N{EN DASH}]\s+|(?<=\d)[-\N{EN DASH}]|\s+", typed.strip(",;. ")
        )
        # A comma is a decimal mark only where something else parts the numbers.
        return parts[0].split(",") if len(parts) == 1 else [part.replace(",", ".") for part in parts]


def _tie_break_choices() -> list[tuple[str, str]]:
    return [(name, _(tie_break.label)) for name, tie_break in TIE_BREAKS.items()]


class TieBreaksWidget(forms.MultiWidget):
    template_name = "admin/tournaments/tie_breaks.html"

    def __init__(self) -> None:
        choices = [("", _("(none)")), *_tie_break_choices()]
        super().__init__(
            [
                forms.Select({"aria-label": _("Tie-break {number}").format(number=n)}, choices)
                for n in range(1, len(choices))
            ]
        )

    def decompress(self, value: None) -> list[str]:
        return []


class TieBreaksField(forms.MultiValueField):
    widget = TieBreaksWidget

    def __init__(self, **options: Any) -> None:
        parts = [forms.ChoiceField(choices=_tie_break_choices()) for __ in TIE_BREAKS]
        super().__init__(parts, required=False, **options)

    def compress(self, data_list: Sequence[str]) -> list[str]:
        """Moving one up the list leaves it further down as well, where it can decide nothing."""
        return list(dict.fromkeys(filter(None, data_list)))
