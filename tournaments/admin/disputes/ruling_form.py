"""The rulings that a game's state allows, and a form for the terms of one."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _

from games.engine.rulings import MOST_POINTS
from games.engine.state import State
from games.services.reading import names_of
from games.services.ruling_options import is_open_to, seats_open_to
from games.services.rulings import terms_of
from games.store import history
from games.translation import listed, ordinal
from tongist.core.problems import Problem
from tournaments.admin.kit.fields import closing_field, words_field
from tournaments.models import Dispute, TableGame
from tournaments.services.base.locking import require_amendable
from tournaments.services.disputes.rulings import KINDS


def kinds_open(link: TableGame, dispute: Dispute | None) -> dict[str, str]:
    """What to offer: whatever both the tournament and the engine would take."""
    state = history.state_of(link.game)
    counts = not link.void and _is_amendable(link)
    return {
        kind: str(label)
        for kind, label in KINDS.items()
        if (dispute is not None if kind == "dismiss" else counts) and is_open_to(state, kind)
    }


class RulingForm(forms.Form):
    def __init__(
        self, data: Any, kind: str, state: State, initial: dict[str, Any], openers: list[str]
    ) -> None:
        super().__init__(data, initial=initial)
        self.kind, self.sides, self.names = kind, state.sides, list(names_of(state))
        wanted = terms_of(kind)
        if "seat" in wanted:
            self.fields["seat"] = forms.TypedChoiceField(
                label=_("Player"),
                choices=[(seat, self.names[seat]) for seat in seats_open_to(state, kind)],
                coerce=int,
                widget=forms.RadioSelect,
            )
        if "points" in wanted:
            self.fields["points"] = forms.IntegerField(
                label=_("Points"),
                min_value=-MOST_POINTS,
                max_value=MOST_POINTS,
                help_text=_("A minus sign takes points off."),
            )
        if "round" in wanted:
            # Sent back, so that a round that ends meanwhile does not take the next one with it.
            self.fields["round"] = forms.IntegerField(initial=state.round, widget=forms.HiddenInput)
        if "places" in wanted:
            for side in self.sides:
                self.fields[f"place-{side[0]}"] = forms.TypedChoiceField(
                    label=_("Place of {names}").format(names=listed(self.names[seat] for seat in side)),
                    choices=[(place, ordinal(place)) for place in range(1, len(self.sides) + 1)],
                    coerce=int,
                    initial=state.players[side[0]].place,
                )
        self.fields["reason"] = words_field(_("Reason"), _("The table's players read it."))
        if openers:
            self.fields["close_disputes"] = closing_field(openers)
            if initial:  # A box that was cleared is not sent.
                self.initial["close_disputes"] = initial.get("close_disputes") in ("on", "True")

    def terms(self) -> dict[str, Any]:
        if self.kind != "set_places":
            return {name: self.cleaned_data[name] for name in terms_of(self.kind)}
        # People write a shared second place as 1, 2, 2, 3 as often as 1, 2, 2, 4.
        chosen = {side: self.cleaned_data[f"place-{side[0]}"] for side in self.sides}
        places = {
            seat: 1 + sum(other < place for other in chosen.values())
            for side, place in chosen.items()
            for seat in side
        }
        return {"places": [places[seat] for seat in sorted(places)]}


def _is_amendable(link: TableGame) -> bool:
    try:
        require_amendable(link.table.tournament)
    except Problem:
        return False
    return True
