"""A row with an address of its own, and the actions that are posted to addresses below it."""

from collections.abc import Callable
from typing import Any, ClassVar

from django.urls import URLPattern, path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from tongist.core.api.serializers import StrictSerializer
from tournaments.api.base import View
from tournaments.api.serializers.common import ReasonSerializer
from tournaments.services.base.freshness import Scope, Seen, unchanged


class Resource(View):
    response_serializer: ClassVar[type[Serializer[Any]]]
    scope: ClassVar[Callable[[Any], Scope]]  # of the actions on a row that have none of their own

    def find(self) -> Any:
        """The row that the address names, or 404 if the caller may not see it."""
        raise NotImplementedError

    def show(self, row: Any, status: int = 200) -> Response:
        return Response(self.response_serializer(row, context=self.context_for(row)).data, status)

    def context_for(self, row: Any) -> dict[str, Any]:
        return {}

    def body(self, serializer_class: type[StrictSerializer], subject: Any = None) -> dict[str, Any]:
        # An empty form would otherwise be read as a set of unticked boxes.
        serializer = serializer_class(
            data=self.request.data or {}, context={"actor": self.actor, "subject": subject}
        )
        serializer.is_valid(raise_exception=True)
        return dict(serializer.validated_data)


def take_seen(body: dict[str, Any]) -> Seen:
    """What is left in `body` are the service's arguments."""
    return Seen(body.pop("seq", None), body.pop("digest", None) or "")


def action(
    route: str,
    resource: type[Resource],
    service: Callable[..., object],
    summary: str,
    body: type[StrictSerializer] = ReasonSerializer,
    scope: Callable[[Any], Scope] | None = None,
) -> URLPattern:
    """A POST that calls `service(actor, row, **body)`, and answers with the row as it then is."""

    @extend_schema(
        summary=summary,
        request=body,
        responses=resource.response_serializer,
    )
    def post(self: Resource, request: Request, **ids: Any) -> Response:
        row = self.find()
        given = self.body(body, row)
        with unchanged((scope or resource.scope)(row), take_seen(given)):
            service(self.actor, row, **given)
        return self.show(self.find())

    view: type[Resource] = type(f"{resource.__name__}Action", (resource,), {"post": post})
    return path(route, view.as_view())
