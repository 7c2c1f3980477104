from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.models import Game
from tongist.core.wording import Text
from tournaments.services.disputes.disputes import MAX_TEXT_LENGTH


def _words(label: Text) -> forms.CharField:
    # The service checks the length: a browser sends each line break as two characters.
    return forms.CharField(label=label, widget=forms.Textarea({"rows": 3, "maxlength": MAX_TEXT_LENGTH}))


class DisputeForm(forms.Form):
    """`about` is a round's number, or `event` for the one in `seq`, which the replay keeps up to date."""

    about = forms.ChoiceField()
    seq = forms.IntegerField(required=False, widget=forms.HiddenInput)
    reason = _words(gettext_lazy("What went wrong?"))

    def __init__(self, data: Any, game: Game, *, in_replay: bool = False) -> None:
        super().__init__(data)
        in_play = None if game.ended_at else game.round
        rounds = [
            (
                str(number),
                _("Round {number}, in play").format(number=number)
                if number == in_play
                else _("Round {number}").format(number=number),
            )
            for number in range(game.round, 0, -1)
        ]
        event = _("The event shown") if in_replay or self.data.get("seq") else _("The latest event")
        self.fields["about"] = forms.ChoiceField(
            label=_("What is it about?"), choices=[("event", event), *rounds]
        )

    def subject(self) -> dict[str, Any]:
        about = self.cleaned_data["about"]
        return {"seq": self.cleaned_data["seq"]} if about == "event" else {"round": int(about)}


class ResultDisputeForm(forms.Form):
    reason = _words(gettext_lazy("What is wrong with it?"))


class CommentForm(forms.Form):
    text = _words(gettext_lazy("Comment"))
