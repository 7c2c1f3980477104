"""What the OpenAPI document says of the conventions that every route shares."""

from collections.abc import Callable
from typing import Any

from drf_spectacular import openapi
from drf_spectacular.extensions import OpenApiAuthenticationExtension, OpenApiSerializerExtension
from drf_spectacular.utils import Direction
from rest_framework import serializers

from tongist.core.api.config import REST_FRAMEWORK
from tongist.core.api.errors import PROBLEM_JSON


class FieldErrorSerializer(serializers.Serializer[Any]):
    field = serializers.CharField(allow_blank=True, help_text="A dotted path, such as `rules.tokens`.")
    detail = serializers.CharField()


class ProblemSerializer(serializers.Serializer[Any]):
    """An error, as in RFC 9457."""

    type = serializers.CharField()
    title = serializers.CharField()
    status = serializers.IntegerField()
    code = serializers.CharField(help_text="Stable, for programs: `invalid`, `not_your_turn` and so on.")
    detail = serializers.CharField(help_text="For people: what went wrong, and what to do.")
    field = serializers.CharField(required=False, help_text="With `invalid`: the first field at fault.")

    def get_fields(self) -> dict[str, serializers.Field[Any, Any, Any, Any]]:
        # Declared here because `errors` is also a property of every serializer.
        return super().get_fields() | {"errors": FieldErrorSerializer(many=True, required=False)}


class AutoSchema(openapi.AutoSchema):
    """Adds the problem document to every operation."""

    def get_operation(self, *args: Any, **kwargs: Any) -> dict[str, Any] | None:
        operation = super().get_operation(*args, **kwargs)
        if operation:
            content = {PROBLEM_JSON: {"schema": self.resolve_serializer(ProblemSerializer, "response").ref}}
            responses = operation["responses"]
            responses.setdefault("4XX", {"description": "Refused. Nothing changed."})
            responses.setdefault("5XX", {"description": "The server failed. A 503 says when to try again."})
            for status, response in responses.items():
                if status.startswith(("4", "5")):
                    response["content"] = content
        return operation


class StrictSchema(OpenApiSerializerExtension):  # type: ignore[no-untyped-call]
    """Closes requests only: answers may gain fields."""

    target_class = "tongist.core.api.serializers.StrictSerializer"
    match_subclasses = True
    priority = -1

    def map_serializer(self, auto_schema: openapi.AutoSchema, direction: Direction) -> dict[str, Any]:
        # The inherited method would map the base class, which has no fields.
        map_fields: Callable[..., dict[str, Any]] = auto_schema._map_serializer
        schema = map_fields(self.target, direction, bypass_extensions=True)
        return schema | {"additionalProperties": False} if direction == "request" else schema


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = REST_FRAMEWORK["DEFAULT_AUTHENTICATION_CLASSES"][0]
    name = "bearer"

    def get_security_definition(self, auto_schema: openapi.AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
