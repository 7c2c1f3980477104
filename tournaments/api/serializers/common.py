from collections.abc import Callable
from typing import Any, TypeVar

from drf_spectacular.utils import OpenApiExample, extend_schema_serializer

from tongist.core.api.serializers import StrictCharField, StrictSerializer
from tournaments.services.base.journal import MAX_REASON_LENGTH

S = TypeVar("S", bound=type[StrictSerializer])


def examples(bodies: dict[str, dict[str, Any]]) -> Callable[[S], S]:
    """Request bodies for the API's docs, by their titles."""
    return extend_schema_serializer(
        examples=[OpenApiExample(title, body, request_only=True) for title, body in bodies.items()]
    )


class EmptySerializer(StrictSerializer):
    pass


class ReasonSerializer(StrictSerializer):
    reason = StrictCharField(
        required=False, allow_blank=True, max_length=MAX_REASON_LENGTH, help_text="For the journal."
    )


class NeededReasonSerializer(StrictSerializer):
    reason = StrictCharField(max_length=MAX_REASON_LENGTH, help_text="For the journal.")
