"""Copying a tournament or a season, once or on a schedule."""

from datetime import datetime
from typing import Any
from uuid import UUID

from django.urls import path
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from tongist.core.api.serializers import (
    StrictBooleanField,
    StrictCharField,
    StrictIntegerField,
    StrictSerializer,
)
from tournaments import access
from tournaments.api.fields import LocalTimeField
from tournaments.api.resources import Resource
from tournaments.api.seasons import SeasonResource
from tournaments.api.tournaments import TournamentResource
from tournaments.models import Repeat, Role
from tournaments.models.repeat import LONGEST_DAYS
from tournaments.services.lifecycle import copying, repeating


def _entries() -> StrictBooleanField:
    return StrictBooleanField(required=False, help_text="Copy the entries too, and a season's members.")


def _days(hint: str, *, required: bool) -> StrictIntegerField:
    return StrictIntegerField(min_value=1, max_value=LONGEST_DAYS, required=required, help_text=hint)


class CopySerializer(StrictSerializer):
    name = StrictCharField(max_length=120)
    entries = _entries()
    first_round_at = LocalTimeField(
        "If not given, times that have passed move on by whole weeks.", required=False
    )


class NewRepeatSerializer(StrictSerializer):
    every_days = _days("From one copy's first round to the next's.", required=True)
    next_at = LocalTimeField("The next copy's first round. By default it follows the last.", required=False)
    days_ahead = _days("How long before its first round each is made. At first 7.", required=False)
    entries = _entries()
    start = StrictBooleanField(required=False, help_text="Start each at the time of its first round.")


class RepeatSerializer(s.Serializer[Any]):
    on = s.BooleanField(source="is_on")
    every_days = s.IntegerField()
    next_at = s.SerializerMethodField(help_text="The next copy's first round. Null unless it is on.")
    days_ahead = s.IntegerField()
    entries = s.BooleanField()
    start = s.BooleanField()
    trouble = s.SerializerMethodField(help_text="Why the last copy was not made, if it was not.")

    @extend_schema_field(s.DateTimeField(allow_null=True))
    def get_next_at(self, repeat: Repeat) -> datetime | None:
        return repeat.next_at if repeat.is_on else None

    def get_trouble(self, repeat: Repeat) -> str:
        return repeating.trouble_of(repeat)


class TournamentCopyView(TournamentResource):
    @extend_schema(
        summary="Copy a tournament",
        request=CopySerializer,
        responses={201: TournamentResource.response_serializer},
    )
    def post(self, request: Request, id: UUID) -> Response:
        return self.show(copying.copy_tournament(self.actor, self.find(), **self.body(CopySerializer)), 201)


class SeasonCopyView(SeasonResource):
    @extend_schema(
        summary="Copy a season, with its divisions and tournaments",
        request=CopySerializer,
        responses={201: SeasonResource.response_serializer},
    )
    def post(self, request: Request, id: UUID) -> Response:
        return self.show(copying.copy_season(self.actor, self.find(), **self.body(CopySerializer)), 201)


class RepeatView(Resource):
    @extend_schema(summary="Read how it repeats", responses=RepeatSerializer)
    def get(self, request: Request, id: UUID) -> Response:
        source = self.find()
        access.require(self.actor, source.league_id, Role.AUDITOR)
        return Response(RepeatSerializer(repeating.repeat_of(source) or Repeat()).data)

    @extend_schema(
        summary="Repeat it, or change how", request=NewRepeatSerializer, responses=RepeatSerializer
    )
    def post(self, request: Request, id: UUID) -> Response:
        repeat = repeating.set_repeat(self.actor, self.find(), **self.body(NewRepeatSerializer))
        return Response(RepeatSerializer(repeat).data)

    @extend_schema(summary="Stop repeating it", responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        repeating.stop(self.actor, self.find())
        return Response(status=204)


class TournamentRepeatView(RepeatView, TournamentResource):
    pass


class SeasonRepeatView(RepeatView, SeasonResource):
    pass


urlpatterns = [
    path("tournaments/<uuid:id>/copy/", TournamentCopyView.as_view()),
    path("tournaments/<uuid:id>/repeat/", TournamentRepeatView.as_view()),
    path("seasons/<uuid:id>/copy/", SeasonCopyView.as_view()),
    path("seasons/<uuid:id>/repeat/", SeasonRepeatView.as_view()),
]
