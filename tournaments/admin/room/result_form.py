from collections.abc import Sequence
from itertools import permutations
from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.translation import ordinal
from tournaments.admin.kit.fields import closing_field, reason_field
from tournaments.log.lines import Finish
from tournaments.models import Side, Table
from tournaments.services.play.propagation import LaterTables
from tournaments.services.play.tables import TypedResult

ABSENT = "absent"
# With the words that name each field to a screen reader.
COLUMNS = {
    "place": gettext_lazy("Place of {names}"),
    "score": gettext_lazy("Game score of {names}"),
    "tricks": gettext_lazy("Tricks of {names}"),
}
SOURCES = [(source.value, source.label) for source in (Table.Source.OVER_THE_BOARD, Table.Source.WALKOVER)]
LATER_TABLES = [
    ("", gettext_lazy("Ask me, if there are any")),
    (LaterTables.STAND.value, gettext_lazy("Let them stand")),
    (LaterTables.REPLAY.value, gettext_lazy("Void and replay them")),
]


def later_tables_field() -> forms.ChoiceField:
    return forms.ChoiceField(
        label=_("Later tables that have started"),
        choices=LATER_TABLES,
        required=False,
        help_text=_("If the correction changes who should have sat at them."),
    )


class ResultForm(forms.Form):
    """Its fields are named by entry, so that a swap made meanwhile cannot give a place to someone else."""

    def __init__(
        self,
        data: Any,
        table: Table,
        *,
        may_choose: bool,
        openers: list[str],
        earlier: tuple[Finish, ...] = (),
    ) -> None:
        """It starts from the `earlier` result if one is given, and otherwise from the table's own."""
        super().__init__(data)
        self.sides = list(table.sides.select_related("entry"))
        places = [(place, ordinal(place)) for place in range(1, len(self.sides) + 1)]
        finishes: Sequence[Finish | Side] = earlier or self.sides
        for side, shown in zip(self.sides, finishes, strict=True):
            fields = {
                "place": forms.ChoiceField(
                    choices=[("", _("Choose")), *places, (ABSENT, _("Absent"))],
                    initial=ABSENT if shown.absent or (side.excused and not earlier) else shown.place,
                ),
                "score": forms.IntegerField(required=False, initial=shown.score or None),
                "tricks": forms.IntegerField(required=False, min_value=0, initial=shown.tricks or None),
            }
            for column, field in fields.items():
                field.widget.attrs["aria-label"] = COLUMNS[column].format(names=side.entry)
                self.fields[_name(side, column)] = field
        self.fields["source"] = forms.ChoiceField(
            label=_("Mark it as"),
            choices=SOURCES,
            initial=table.source if table.source in dict(SOURCES) else Table.Source.OVER_THE_BOARD,
        )
        if may_choose and table.status == Table.Status.FINISHED:
            self.fields["later_tables"] = later_tables_field()
        self.fields["reason"] = reason_field()
        if openers:
            self.fields["close_disputes"] = closing_field(openers)
        if self.is_valid() and (question := self._contradiction()):
            self.fields["as_typed"] = forms.BooleanField(
                label=_("The places are right, whatever the scores"), required=False
            )
            if not self["as_typed"].data:
                self.add_error(None, question)

    @property
    def rows(self) -> list[tuple[Side, list[forms.BoundField]]]:
        return [(side, [self[_name(side, column)] for column in COLUMNS]) for side in self.sides]

    def results(self) -> list[TypedResult]:
        results = []
        for side in self.sides:
            place, score, tricks = (self.cleaned_data[_name(side, column)] for column in COLUMNS)
            results.append(
                TypedResult(side.entry, None if place == ABSENT else int(place), score or 0, tricks or 0)
            )
        return results

    def _contradiction(self) -> str:
        """A score that was left out contradicts nothing, and equal scores may have had a tie-break."""
        scored = [
            (side, int(place), score)
            for side in self.sides
            if (place := self.cleaned_data[_name(side, "place")]) != ABSENT
            and (score := self.cleaned_data[_name(side, "score")]) is not None
        ]
        for (side, place, score), (other, other_place, other_score) in permutations(scored, 2):
            if score > other_score and place >= other_place:
                return _(
                    "{name} is {place} with {score}, and {other} is {other_place} with only {other_score}. "
                    "Is that right? Change them, or tick the box below."
                ).format(
                    name=side,
                    place=ordinal(place),
                    score=score,
                    other=other,
                    other_place=ordinal(other_place),
                    other_score=other_score,
                )
        return ""


def _name(side: Side, column: str) -> str:
    return f"{column}-{side.entry_id}"
