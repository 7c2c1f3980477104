"""The form that brings a roster, and the preview's controls for how it is read."""

import base64
import hashlib
from typing import Any, NamedTuple, cast

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop

from tournaments.roster.columns import column_choice
from tournaments.roster.text import ENCODINGS
from tournaments.roster.values import FIELDS, IGNORED, MAX_BYTES, NO_CHOICES, PARTNER, Choices
from tournaments.services.entries.roster import Plan

COLUMN = "column_"
MAX_UNFOLDED = 8


class Sent(NamedTuple):
    data: bytes
    is_pasted: bool
    choices: Choices = NO_CHOICES
    confirmed: bool = False
    is_changed: bool = False  # since the preview that it came from


class Option(NamedTuple):
    value: str
    label: str
    selected: bool


class RosterForm(forms.Form):
    """Cleans to `sent`, from a file, pasted rows, or a preview."""

    file = forms.FileField(
        required=False,
        label=gettext_lazy("A spreadsheet"),
        help_text=gettext_lazy("xlsx, xls, ods, CSV or TSV, of up to 20,000 rows and 5 MB."),
    )
    text = forms.CharField(
        required=False,
        strip=False,
        label=gettext_lazy("Or paste rows"),
        help_text=gettext_lazy("Copied from a spreadsheet with their header, or just one name a line."),
        widget=forms.Textarea({"rows": 8}),
    )

    def clean(self) -> dict[str, Any]:
        file, text = self.cleaned_data.get("file"), self.cleaned_data.get("text")
        if self.errors:
            return {}
        # Not fields, or a refused confirmation would stay on the form and outrank the mended file.
        if self.data.get("previewed"):
            try:
                return {"sent": _from_preview(cast(QueryDict, self.data))}
            except ValueError:
                raise forms.ValidationError(_("The roster did not arrive whole. Choose it again.")) from None
        pasted = (text or "").encode()
        if bool(file) == bool(pasted.strip()):
            raise forms.ValidationError(
                _("Choose a file or paste rows, not both.") if file else _("Choose a file or paste rows.")
            )
        return {"sent": Sent(file.read(MAX_BYTES + 1) if file else pasted, is_pasted=not file)}


def _from_preview(posted: QueryDict) -> Sent:
    encoding = posted.get("encoding", "")
    if encoding and encoding not in ENCODINGS:
        raise ValueError(encoding)
    columns = dict(
        column_choice(f"{name.removeprefix(COLUMN)}={field}")
        for name, field in posted.items()
        if name.startswith(COLUMN) and field
    )
    drop, keep = (frozenset(map(int, posted.getlist(name))) for name in ("drop", "keep"))
    # A row that was put back and is now dropped goes back to what it was.
    choices = Choices(encoding, columns, drop - keep, keep - drop)
    # Only what a preview has shown is imported, so Import after a change shows the change first.
    is_changed = _digest(choices) != posted.get("shown", _digest(NO_CHOICES))
    data = base64.urlsafe_b64decode(str(posted["previewed"]))
    return Sent(data, "pasted" in posted, choices, not is_changed and "again" not in posted, is_changed)


def _digest(choices: Choices) -> str:
    told = (choices.encoding, sorted(choices.columns.items()), sorted(choices.drop), sorted(choices.keep))
    return hashlib.sha256(repr(told).encode()).hexdigest()[:16]


def controls(sent: Sent, plan: Plan, teams: bool) -> dict[str, Any]:
    """The page carries the roster and the choices on, so that the server keeps nothing meanwhile."""
    layout, choices = plan.layout, sent.choices
    fields = {field: label for field, label in FIELDS.items() if teams or not field.startswith(PARTNER)}
    has_encoding = bool(layout.encoding) and not sent.is_pasted
    # The page can send only the choices that it has a control for.
    chosen = {it.letter: choices.columns[it.letter] for it in layout.columns if it.letter in choices.columns}
    columns = [(it, _options(fields, it.read_as, it.letter in chosen)) for it in layout.columns]
    # A contact list has dozens of columns, which would push the players off the page.
    folded = [it for it in columns if it[0].read_as == IGNORED] if len(columns) > MAX_UNFOLDED else []
    listed = {it.row for it in plan.left_out}
    return {
        "sent": sent,
        "previewed": base64.urlsafe_b64encode(sent.data).decode(),
        "shown": _digest(choices._replace(columns=chosen)),
        "encodings": _options(ENCODINGS, layout.encoding, bool(choices.encoding)) if has_encoding else [],
        "columns": [it for it in columns if it not in folded],
        "folded": folded,
        "unlisted_drops": sorted(choices.drop - listed),
        "text": sent.data.decode(errors="replace") if sent.is_pasted and plan.faults else "",
    }


def _options(labels: dict[str, str], current: str, is_chosen: bool) -> list[Option]:
    """What the reader made of it has an empty value, so that it does not come back as a choice."""
    return [
        Option("" if value == current and not is_chosen else value, _(label), value == current)
        for value, label in (
            labels if current in labels else {current: gettext_noop("Not decided"), **labels}
        ).items()
    ]
