"""The real routes, and a few that exist only to exercise the conventions."""

from django.db import OperationalError
from django.urls import path
from rest_framework.generics import GenericAPIView
from rest_framework.response import Response
from rest_framework.views import APIView

from tongist import urls
from tongist.core.api.serializers import (
    StrictBooleanField,
    StrictCharField,
    StrictIntegerField,
    StrictSerializer,
)
from tongist.core.problems import Invalid, Problem
from tongist.urls import handler400, handler403, handler404, handler500  # noqa: F401

FAILURES = {
    "problem": Problem(422, "must_follow_suit", "Hearts were led and you hold 9H"),
    "invalid": Invalid("rules.tokens", "Too many."),
    "outage": OperationalError("connection to db.internal failed"),
    "bug": KeyError("a hidden card"),
}


class Stage(StrictSerializer):
    table_size = StrictIntegerField(min_value=2)


class Event(StrictSerializer):
    name = StrictCharField(required=False)
    public = StrictBooleanField(required=False)
    final = Stage(required=False)
    stages = Stage(many=True, required=False)


class Echo(APIView):
    def post(self, request):
        return Response(request.data)


class Strict(APIView):
    def post(self, request):
        return Response(Event.read(request))


class Numbers(GenericAPIView):
    def get(self, request, count):
        return self.get_paginated_response(self.paginate_queryset(list(range(count))))


class Fail(APIView):
    def get(self, request, how):
        raise FAILURES[how]


def failing_page(request, how):
    raise FAILURES[how]


urlpatterns = [
    path("api/v1/echo/", Echo.as_view()),
    path("api/v1/strict/", Strict.as_view()),
    path("api/v1/numbers/<int:count>/", Numbers.as_view()),
    path("api/v1/fail/<how>/", Fail.as_view()),
    path("api/v1/fail-outside-drf/<how>/", failing_page),
    path("fail/<how>/", failing_page),
    *urls.urlpatterns,
]
