"""A tournament's fixtures, and the address of an account's calendar."""

from typing import Any
from uuid import UUID

from django.urls import path
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers as s
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from tongist.accounts.services import calendar_keys
from tongist.core.api.pagination import query_integer
from tongist.core.http.etags import with_etag
from tongist.core.problems import Invalid
from tournaments.api.base import View
from tournaments.api.resources import Resource
from tournaments.api.serializers.common import EmptySerializer
from tournaments.models import Table, Tournament
from tournaments.services.base import reading
from tournaments.services.reports import fixtures

UNSEATED = "unseated"


class FixtureSerializer(s.Serializer[Any]):
    stage = s.IntegerField(source="stage.number")
    round = s.IntegerField()
    group = s.IntegerField()
    players = s.SerializerMethodField(help_text="As a table's. One entry alone has a bye.")
    entries = s.ListField(child=s.UUIDField(), help_text="Their ids, in the same order.")
    starts_at = s.DateTimeField(
        allow_null=True,
        help_text="While it is `to_arrange`, its round's start. Null if it follows as soon as it can.",
    )
    due_at = s.DateTimeField(allow_null=True, help_text="Its round's deadline, where times are agreed.")
    to_arrange = s.BooleanField(help_text="Its players have yet to agree on a time.")
    table = s.UUIDField(source="table.id", allow_null=True, help_text="Null until it is seated.")
    state = s.ChoiceField(
        [UNSEATED, *(status for status in Table.Status.values if status != Table.Status.VOID)],
        source="table.status",
        default=UNSEATED,
        help_text="Once it is seated, its table's `status`.",
    )

    def get_players(self, fixture: fixtures.Fixture) -> list[str]:
        return [account.username for account in reading.in_seat_order(fixture.sides)]


class CalendarSerializer(s.Serializer[Any]):
    url = s.CharField(help_text="An iCalendar feed of your tables. Anyone who has this address can read it.")


class FixturesView(View):
    @extend_schema(
        summary="List every table that is known, with a round robin's later rounds",
        parameters=[
            OpenApiParameter("entry", UUID, description="Only this entry's."),
            OpenApiParameter("stage", int, description="Only this stage's."),
            OpenApiParameter("round", int, description="Only those of rounds with this number."),
        ],
        responses=FixtureSerializer(many=True),
    )
    def get(self, request: Request, id: UUID) -> Response:
        tournament = self.tournament(id)
        stage, round_ = (query_integer(request, name, 0, minimum=1) for name in ("stage", "round"))
        rows = fixtures.Fixtures(tournament, self.viewer, _entry_in(request, tournament), stage, round_)
        return self.listing(rows, FixtureSerializer, prepare=fixtures.named)


def _entry_in(request: Request, tournament: Tournament) -> UUID | None:
    if not (typed := request.query_params.get("entry", "").strip()):
        return None
    try:
        if tournament.entries.filter(id=UUID(typed)).exists():
            return UUID(typed)
    except ValueError:
        pass
    raise Invalid("entry", _("Send the id of one of this tournament's entries."))


class CalendarResource(Resource):
    permission_classes = [IsAuthenticated]

    def address(self) -> Response:
        return Response({"url": calendar_keys.address_of(self.actor)}, headers={"Cache-Control": "no-store"})


class CalendarView(CalendarResource):
    @extend_schema(summary="Get your calendar's address", tags=["accounts"], responses=CalendarSerializer)
    def get(self, request: Request) -> Response:
        return self.address()


class ReplaceCalendarView(CalendarResource):
    @extend_schema(
        summary="Replace your calendar's address",
        tags=["accounts"],
        request=EmptySerializer,
        responses=CalendarSerializer,
    )
    def post(self, request: Request) -> Response:
        """The old one stops working at once."""
        self.body(EmptySerializer)
        calendar_keys.replace(self.actor)
        return self.address()


urlpatterns = [
    path("tournaments/<uuid:id>/fixtures/", with_etag(FixturesView.as_view())),
    path("me/calendar/", CalendarView.as_view()),
    path("me/calendar/replace/", ReplaceCalendarView.as_view()),
]
