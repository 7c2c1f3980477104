"""Serializers and fields that refuse what DRF's own would ignore or guess at."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from rest_framework import serializers
from rest_framework.request import Request

from tongist.core.api.errors import MAX_FIELD_LENGTH, MAX_REPORTED_FIELDS

Fields = dict[str, serializers.Field[Any, Any, Any, Any]]


class StrictSerializer(serializers.Serializer[Any]):
    """Refuses unknown fields by name. Nest one in another to have that at every level."""

    @classmethod
    def read(cls, request: Request) -> dict[str, Any]:
        """The request's body, validated."""
        serializer = cls(data=request.data, context={"request": request})
        serializer.is_valid(raise_exception=True)
        return dict(serializer.validated_data)

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping):
            known = [name for name, field in self.fields.items() if not field.read_only]
            unknown = [name for name in data if name not in known][:MAX_REPORTED_FIELDS]
            if unknown:
                raise serializers.ValidationError({name: [_unknown_field(name, known)] for name in unknown})
        return super().to_internal_value(data)


def _unknown_field(name: str, known: list[str]) -> str:
    if close := get_close_matches(name[:MAX_FIELD_LENGTH].lower(), known, n=1):
        return _("Unknown field. Did you mean {close}?").format(close=close[0])
    return (
        _("Unknown field. The fields are: {known}.").format(known=", ".join(known))
        if known
        else _("Unknown field. Send none here.")
    )


class StrictIntegerField(serializers.IntegerField):
    """A JSON number with no fraction: neither `true` nor `"3"`."""

    default_error_messages = {"invalid": gettext_lazy("Send a whole number, without quotes.")}

    def to_internal_value(self, data: Any) -> int:
        if isinstance(data, bool) or not isinstance(data, int | float):
            self.fail("invalid")
        return super().to_internal_value(data)


class StrictBooleanField(serializers.BooleanField):
    """`true` or `false`: neither `1` nor `"no"`."""

    default_error_messages = {"invalid": gettext_lazy("Send true or false, without quotes.")}

    def to_internal_value(self, data: Any) -> bool:
        if not isinstance(data, bool):
            self.fail("invalid")
        return data


class StrictCharField(serializers.CharField):
    """A JSON string. DRF would read the number `1.50` as the text `1.5`."""

    default_error_messages = {"invalid": gettext_lazy("Send text, in quotes.")}

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            self.fail("invalid")
        return super().to_internal_value(data)
