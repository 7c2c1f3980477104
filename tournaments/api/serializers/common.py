from collections.abc import Callable
from typing import Any, TypeVar

from drf_spectacular.utils import OpenApiExample, extend_schema_serializer

from tongist.core.api.serializers import StrictCharField, StrictIntegerField, StrictSerializer
from tournaments.services.base.journal import MAX_REASON_LENGTH

S = TypeVar("S", bound=type[StrictSerializer])


def examples(bodies: dict[str, dict[str, Any]]) -> Callable[[S], S]:
    """Request bodies for the API's docs, by their titles."""
    return extend_schema_serializer(
        examples=[OpenApiExample(title, body, request_only=True) for title, body in bodies.items()]
    )


class EmptySerializer(StrictSerializer):
    pass


class SeqSerializer(StrictSerializer):
    seq = StrictIntegerField(
        required=False,
        allow_null=True,
        min_value=0,
        help_text="The `seq` of the tournament's log when you looked. "
        "If a later line touches what this acts on, the answer is 409 `stale`.",
    )


class JournalledSerializer(StrictSerializer):
    reason = StrictCharField(
        required=False, allow_blank=True, max_length=MAX_REASON_LENGTH, help_text="For the journal."
    )


class ReasonSerializer(JournalledSerializer, SeqSerializer):
    pass


class NeededReasonSerializer(SeqSerializer):
    reason = StrictCharField(max_length=MAX_REASON_LENGTH, help_text="For the journal.")
