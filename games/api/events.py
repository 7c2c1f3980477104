"""Each event type's `data`, for the OpenAPI document."""

from collections.abc import Callable
from typing import Any, get_args

from drf_spectacular.extensions import OpenApiSerializerExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import Direction
from rest_framework import serializers as s

from games.api.serializers import DataOfEvent, RulesSerializer, ScoreLineSerializer
from games.engine import events
from games.engine.cards import ALL_CARDS
from tongist.core.api.serializers import Fields


def _seat() -> s.IntegerField:
    return s.IntegerField(help_text="From 0.")


def _card(**options: Any) -> s.ChoiceField:
    return s.ChoiceField(ALL_CARDS, **options)


def _cards(**options: Any) -> s.ListField:
    return s.ListField(child=_card(), **options)


def _cost() -> s.IntegerField:
    return s.IntegerField(help_text="In tokens.")


def _official(**options: Any) -> s.UUIDField:
    return s.UUIDField(help_text="The account of the official who did it.", **options)


def _places() -> Fields:
    return {"places": s.ListField(child=s.IntegerField(), help_text="For each seat, from 1.")}


def _ruling(**terms: Any) -> Fields:
    return {"by": _official(), "reason": s.CharField(help_text="A salted digest of its words."), **terms}


def _deal() -> Fields:
    deal = s.IntegerField(help_text="From 1, counting voided rounds too.")
    return {"round": s.IntegerField(), "deal": deal, "dealer": _seat()}


def _play(card: s.ChoiceField) -> Fields:
    return {
        "seat": _seat(),
        "card": card,
        "claim": _card(allow_null=True, help_text="What a face-down card is said to be."),
        "as": _card(allow_null=True, help_text="What a Joker stands for."),
        "by": s.ChoiceField(get_args(events.PlayedBy)),
    }


def _swap(**options: Any) -> Fields:
    return {"seat": _seat(), "discarded": _card(**options), "drawn": _card(**options), "cost": _cost()}


_WHOLE: dict[str, Callable[[], Fields]] = {
    "game_created": lambda: {
        "game": s.UUIDField(),
        "players": s.ListField(child=s.UUIDField(), help_text="Account ids, in seat order."),
        "rules": RulesSerializer(),
        "rules_version": s.IntegerField(),
        "commitment": s.CharField(help_text="The SHA-256 of the secret that decides the deals."),
        "friendly": s.BooleanField(),
        "start_deadline": s.DateTimeField(allow_null=True),
    },
    "seat_ready": lambda: {"seat": _seat(), "entropy": s.CharField()},
    "round_dealt": lambda: {
        **_deal(),
        "hands": s.ListField(child=_cards(), help_text="For each seat."),
        "draw_pile": _cards(help_text="Top card first."),
    },
    "card_played": lambda: _play(_card()),
    "trick_won": lambda: {
        "seat": _seat(),
        "cards": _cards(help_text="The real ones, in the order played."),
        "points": s.IntegerField(help_text="Before any doubling."),
        "doubled": s.BooleanField(),
    },
    "card_swapped": _swap,
    "claim_challenged": lambda: {
        "seat": _seat(),
        "target": _seat(),
        "card": _card(help_text="The real one."),
        "caught": s.BooleanField(help_text="The claim was a lie."),
        "cost": _cost(),
        "tokens_lost": s.IntegerField(help_text="Beyond the cost, if the claim was true."),
    },
    "doubled_down": lambda: {"seat": _seat(), "cost": _cost()},
    "turn_timed_out": lambda: {"seat": _seat()},
    "seats_forfeited": lambda: {
        "seats": s.ListField(child=_seat()),
        "reason": s.ChoiceField(get_args(events.ForfeitReason)),
        "by": _official(allow_null=True),
    },
    "time_given_back": lambda: {
        name: s.DateTimeField() for name in ("outage_start", "outage_end", "deadline")
    },
    "game_paused": lambda: {"by": _official()},
    "game_resumed": lambda: {"by": _official(), "deadline": s.DateTimeField(allow_null=True)},
    "time_added": lambda: {"by": _official(), "seconds": s.IntegerField()},
    "round_scored": lambda: {
        "round": s.IntegerField(),
        "lines": ScoreLineSerializer(many=True, help_text="For each seat."),
    },
    "game_finished": _places,
    "game_aborted": lambda: {
        "reason": s.ChoiceField(get_args(events.AbortReason)),
        "by": _official(allow_null=True),
    },
    "places_revised": _places,
    "dispute_dismissed": _ruling,
    "score_adjusted": lambda: _ruling(seat=_seat(), points=s.IntegerField()),
    "round_voided": lambda: _ruling(round=s.IntegerField()),
    "seat_ruled_out": lambda: _ruling(seat=_seat()),
    "seat_reinstated": lambda: _ruling(seat=_seat()),
    "places_set": lambda: _ruling(**_places()),
    "game_voided": _ruling,
}
# The types that hide cards, as one seat or a spectator sees them.
_SEEN: dict[str, Callable[[], Fields]] = {
    "round_dealt": lambda: {**_deal(), "hand": _cards(allow_null=True, help_text="Yours, if you have one.")},
    "card_played": lambda: _play(_card(allow_null=True, help_text="Null if another seat's, and face down.")),
    "card_swapped": lambda: _swap(allow_null=True, help_text="Null to all but that seat."),
}


def _serializers(prefix: str, table: dict[str, Callable[[], Fields]]) -> dict[str, type[s.Serializer[Any]]]:
    def serializer(kind: str) -> type[s.Serializer[Any]]:
        name = f"{prefix}{events.EVENT_TYPES[kind].__name__}DataSerializer"
        return type(name, (s.Serializer,), {"get_fields": lambda self: table[kind]()})

    return {kind: serializer(kind) for kind in table}


_WHOLE_DATA = _serializers("", _WHOLE)
_DATA = {"whole": _WHOLE_DATA, "seen": _WHOLE_DATA | _serializers("Seen", _SEEN)}


class TypedData(OpenApiSerializerExtension):  # type: ignore[no-untyped-call]
    """Keeps an event one object with the same fields, and adds which `data` goes with which `type`."""

    target_class = DataOfEvent
    match_subclasses = True

    def map_serializer(self, auto_schema: AutoSchema, direction: Direction) -> dict[str, Any]:
        def variant(kind: str) -> dict[str, Any]:
            payloads = dict.fromkeys(_DATA[shown][kind] for shown in self.target.shown)
            refs = [auto_schema.resolve_serializer(payload, direction).ref for payload in payloads]
            data = refs[0] if len(refs) == 1 else {"anyOf": refs}
            return {"title": kind, "properties": {"type": {"enum": [kind]}, "data": data}}

        fields = auto_schema._map_serializer(self.target, direction, bypass_extensions=True)  # type: ignore[no-untyped-call]
        return {**fields, "anyOf": [variant(kind) for kind in events.EVENT_TYPES]}
