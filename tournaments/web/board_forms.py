"""The forms of a table with real cards. Fields are named by id, so a swap cannot give a figure to another."""

from typing import Any
from uuid import UUID

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.engine.rules import CHALLENGE_COST, DOUBLE_DOWN_COST, HAND_SIZE
from tongist.accounts.models import User
from tournaments.formats.reported import Games, Score
from tournaments.formats.score_pad import Deal, Hand
from tournaments.models import Side
from tournaments.services.base.journal import MAX_REASON_LENGTH
from tournaments.services.play.tables import MAX_SCORE
from tournaments.services.reporting.pads import Pad


def _figure(label: str, initial: int | None, *, signed: bool = False, most: int = MAX_SCORE) -> forms.Field:
    # A phone's keypad for digits has no minus sign.
    widget = forms.NumberInput({"autocomplete": "off"} | ({} if signed else {"inputmode": "numeric"}))
    least = -most if signed else 0
    return forms.IntegerField(
        label=label, required=False, initial=initial, min_value=least, max_value=most, widget=widget
    )


class ScoresForm(forms.Form):
    def __init__(self, data: Any, sides: list[Side], count: int, shown: Games | None) -> None:
        super().__init__(data, label_suffix="")
        self.sides, self.count = sides, count
        for game in range(count):
            for at, side in enumerate(sides):
                was = shown[game][at] if shown and len(shown) == count else None
                came = was if was and not was.absent else None
                name = f"{game}-{side.entry_id}"
                self.fields[f"score-{name}"] = _figure(_("Score"), came.score if came else None, signed=True)
                self.fields[f"tricks-{name}"] = _figure(_("Tricks"), came.tricks if came else None)
                self.fields[f"absent-{name}"] = forms.BooleanField(
                    label=_("Did not come"), required=False, initial=was.absent if was else side.excused
                )

    def clean(self) -> None:
        for game in range(self.count):
            came = [
                side for side in self.sides if not self.cleaned_data.get(f"absent-{game}-{side.entry_id}")
            ]
            for side in came if len(came) > 1 else ():
                name = f"score-{game}-{side.entry_id}"
                if name not in self.errors and self.cleaned_data.get(name) is None:
                    self.add_error(
                        name,
                        _("Give the score of {entry}, or tick that they did not come.").format(
                            entry=side.entry
                        ),
                    )

    @property
    def games(self) -> list[list[tuple[Side, list[forms.BoundField]]]]:
        return [[(side, self._of(game, side)) for side in self.sides] for game in range(self.count)]

    def given(self) -> list[dict[str, Score]]:
        def score(fields: list[forms.BoundField]) -> Score:
            points, tricks, absent = (self.cleaned_data[field.name] for field in fields)
            return Score(points or 0, tricks, absent)

        return [{str(side.entry_id): score(fields) for side, fields in game} for game in self.games]

    def _of(self, game: int, side: Side) -> list[forms.BoundField]:
        return [self[f"{column}-{game}-{side.entry_id}"] for column in ("score", "tricks", "absent")]


class DealForm(forms.Form):
    """It leaves out what the tournament's options rule out."""

    RARE = ("doubled", "lies_caught", "failed_challenges")

    version = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any, pad: Pad, shown: Deal | None) -> None:
        super().__init__(data, label_suffix="", initial={"version": pad.row.version if shown else None})
        self.players, rules = pad.players, pad.rules
        for seat, player in enumerate(self.players):
            hand, signed = shown[seat] if shown else Hand(), bool(rules.power_cards)
            fields = {
                "tricks": _figure(_("Tricks"), hand.tricks or None, most=HAND_SIZE),
                "cards": _figure(_("Card points"), hand.cards or None, signed=signed),
            }
            if rules.tokens:
                fields["tokens"] = _figure(_("Tokens left"), hand.tokens or None, most=rules.tokens)
            fields["tongists"] = (
                forms.BooleanField(label=_("Took 2♠"), required=False, initial=bool(hand.tongists))
                if rules.decks == 1
                else _figure(_("2♠ taken"), hand.tongists or None, most=rules.decks)
            )
            if rules.tokens >= DOUBLE_DOWN_COST:
                fields["doubled"] = _figure(_("Points doubled"), hand.doubled or None, signed=signed)
            if rules.tokens >= CHALLENGE_COST:
                fields["lies_caught"] = _figure(_("Lies caught"), hand.lies_caught or None)
                fields["failed_challenges"] = _figure(_("Failed challenges"), hand.failed_challenges or None)
            self.fields.update({f"{name}-{player.id}": field for name, field in fields.items()})

    @property
    def usual(self) -> list[tuple[User, list[forms.BoundField]]]:
        return self._rows(("tricks", "cards", "tokens", "tongists"))

    @property
    def rare(self) -> list[tuple[User, list[forms.BoundField]]]:
        return [row for row in self._rows(self.RARE) if row[1]]

    @property
    def has_rare(self) -> bool:
        return any(field.value() for __, fields in self.rare for field in fields)

    def hands(self) -> dict[UUID, Hand]:
        names = Hand.__struct_fields__
        return {
            player.id: Hand(*(int(self.cleaned_data.get(f"{name}-{player.id}") or 0) for name in names))
            for player in self.players
        }

    def _rows(self, names: tuple[str, ...]) -> list[tuple[User, list[forms.BoundField]]]:
        return [
            (player, [self[key] for name in names if (key := f"{name}-{player.id}") in self.fields])
            for player in self.players
        ]


class AbsentForm(forms.Form):
    def __init__(self, data: Any, pad: Pad) -> None:
        super().__init__(data, label_suffix="")
        for side in pad.sides:
            id_ = str(side.entry_id)
            self.fields[id_] = forms.BooleanField(
                label=side.entry.name, required=False, initial=id_ in pad.row.absent
            )


class ContestForm(forms.Form):
    reason = forms.CharField(
        label=gettext_lazy("What is wrong? (optional)"), required=False, max_length=MAX_REASON_LENGTH
    )
