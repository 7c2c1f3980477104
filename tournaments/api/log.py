"""A tournament's log, and its signed head."""

from typing import Any
from uuid import UUID

from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import remove_query_param, replace_query_param

from tongist.core.api.pagination import page_limit, query_integer
from tournaments.api.base import View
from tournaments.log.lines import LINE_TYPES
from tournaments.services.base import log


class LogLineSerializer(s.Serializer[Any]):
    seq = s.IntegerField()
    type = s.ChoiceField(list(LINE_TYPES), help_text="Later releases may add types.")
    at = s.DateTimeField()
    hash = s.CharField()

    def get_fields(self) -> dict[str, s.Field[Any, Any, Any, Any]]:
        # Declared here because `data` is also a property of every serializer.
        return super().get_fields() | {"data": s.DictField(help_text="Its fields depend on `type`.")}


class HeadSerializer(s.Serializer[Any]):
    tournament = s.UUIDField()
    seq = s.IntegerField()
    hash = s.CharField()
    signature = s.CharField(help_text="Over `tongist-head/1:{tournament}:{seq}:{hash}`.")


class LogView(View):
    @extend_schema(
        summary="Read the log",
        parameters=[OpenApiParameter("after", int, description="The last `seq` that you have.")],
        responses=LogLineSerializer(many=True),
    )
    def get(self, request: Request, id: UUID) -> Response:
        after, limit = (
            query_integer(request, "after", 0) + query_integer(request, "offset", 0),
            page_limit(request),
        )
        rows = list(self.tournament(id).log.filter(seq__gt=after)[: limit + 1])
        here = remove_query_param(request.build_absolute_uri(), "offset")
        next_url = replace_query_param(here, "after", after + limit) if len(rows) > limit else None
        return Response({"results": list(map(log.as_json, rows[:limit])), "next": next_url})


class HeadView(View):
    @extend_schema(summary="Read the log's signed head", responses=HeadSerializer)
    def get(self, request: Request, id: UUID) -> Response:
        return Response(HeadSerializer(log.head_of(self.tournament(id).id)).data)


urlpatterns = [
    path("tournaments/<uuid:id>/log/", LogView.as_view()),
    path("tournaments/<uuid:id>/head/", HeadView.as_view()),
]
