"""Adds a referee's ruling to a game. Its host has checked who may rule, and carries the result onward."""

from typing import Any
from uuid import UUID

import msgspec
from django.utils.translation import gettext as _

from games.engine import chain, commands, events
from games.engine.legality import Refusal
from games.engine.state import Status
from games.services import clocks
from games.store import writer
from tongist.accounts.models import User
from tongist.core.models import Note
from tongist.core.problems import Invalid, Problem

KINDS: dict[str, type[events.Ruling]] = {
    "dismiss": events.DisputeDismissed,
    "adjust_score": events.ScoreAdjusted,
    "void_round": events.RoundVoided,
    "forfeit": events.SeatRuledOut,
    "reinstate": events.SeatReinstated,
    "set_places": events.PlacesSet,
    "replay": events.GameVoided,
}


def terms_of(kind: str) -> tuple[str, ...]:
    """What a ruling of this kind must state, such as `seat` and `points`."""
    return KINDS[kind].__struct_fields__[len(events.Ruling.__struct_fields__) :]


def rule(game_id: UUID, referee: User, kind: str, terms: dict[str, Any], reason: Note) -> int:
    """Returns the `seq` of the ruling's event."""
    ruling = _read(kind, terms, by=str(referee.id), reason=chain.reason_digest(reason.salt, reason.text))
    with writer.locked(game_id) as locked:
        if locked.state.status is Status.SCORING and not isinstance(ruling, events.RoundVoided):
            locked.apply(commands.ScoreRound())
        clocks.credit_outages(locked)
        seq = locked.state.seq + 1
        try:
            locked.apply(commands.Rule(ruling))
        except Refusal as refusal:
            raise Problem(409, refusal.code.value, refusal.detail) from None
    return seq


def _read(kind: str, terms: dict[str, Any], **signed: str) -> events.Ruling:
    if kind not in KINDS:
        raise Invalid("kind", _("Give one of {kinds}.").format(kinds=", ".join(KINDS)))
    for name in terms:
        if name not in terms_of(kind):
            raise Invalid(name, _("A ruling of the kind {kind} does not take this.").format(kind=kind))
    for name in terms_of(kind):
        if terms.get(name) is None:
            raise Invalid(name, _("A ruling of the kind {kind} needs this.").format(kind=kind))
    try:
        return msgspec.convert({**terms, **signed}, KINDS[kind])
    except msgspec.ValidationError as error:
        field = next(name for name in terms if f"$.{name}" in str(error))
        raise Invalid(field, _("Give whole numbers.")) from None
