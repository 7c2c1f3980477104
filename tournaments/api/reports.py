"""A table's report and its score pad, which are for its players and the staff."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.urls import URLPattern, path
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from tongist.core.api.serializers import StrictSerializer
from tongist.core.problems import Invalid, Problem
from tournaments.api.play import TABLE, TableResource
from tournaments.api.resources import action, take_seen
from tournaments.api.serializers import reports as serializers
from tournaments.formats.score_pad import Hand
from tournaments.models import Report, Table
from tournaments.services.base import scopes
from tournaments.services.base.freshness import unchanged
from tournaments.services.reporting import overdue, pads, report_reading, reports, seats


class SeatResource(TableResource):
    permission_classes = [IsAuthenticated]

    def seat(self) -> seats.Seat:
        return seats.seat_of(self.find(), self.actor)

    def readable(self) -> Table:
        table = self.find()
        if not self.is_staff(table.tournament.league_id):
            seats.seat_of(table, self.actor)
        return table

    def act(self, service: Callable[..., Report], body: type[StrictSerializer]) -> Response:
        seat = self.seat()
        given = self.body(body, seat.table)
        if "report" in given:
            given["seen"] = given.pop("report")
        with unchanged(scopes.table(seat.table), take_seen(given)):
            report = service(seat, **given)
        return Response(serializers.ReportSerializer(report).data)


class ReportView(SeatResource):
    @extend_schema(summary="Read a table's latest report", responses=serializers.ReportSerializer)
    def get(self, request: Request, id: UUID, table: UUID) -> Response:
        if (report := report_reading.latest(self.readable())) is None:
            raise Problem(404, "not_found", _("Nobody has reported this table's scores."))
        return Response(serializers.ReportSerializer(report).data)

    @extend_schema(
        summary="Report your table's scores",
        description="It replaces your side's earlier one. The same scores as another side's confirm those.",
        request=serializers.NewReportSerializer,
        responses=serializers.ReportSerializer,
    )
    def post(self, request: Request, id: UUID, table: UUID) -> Response:
        return self.act(reports.report, serializers.NewReportSerializer)


def answer(
    route: str, service: Callable[..., Report], summary: str, body: type[StrictSerializer]
) -> URLPattern:
    @extend_schema(summary=summary, request=body, responses=serializers.ReportSerializer)
    def post(self: SeatResource, request: Request, **ids: Any) -> Response:
        return self.act(service, body)

    view: type[SeatResource] = type("ReportAnswer", (SeatResource,), {"post": post})
    return path(TABLE + route, view.as_view())


class PadResource(SeatResource):
    response_serializer = serializers.PadSerializer  # type: ignore[assignment]


class PadView(PadResource):
    @extend_schema(summary="Read a table's score pad", responses=serializers.PadSerializer)
    def get(self, request: Request, id: UUID, table: UUID) -> Response:
        return self.show(pads.Pad(self.readable()))

    @extend_schema(
        summary="Enter or mend a deal",
        description="The deal that ends the table's last game also reports its scores.",
        request=serializers.DealSerializer,
        responses=serializers.PadSerializer,
    )
    def post(self, request: Request, id: UUID, table: UUID) -> Response:
        seat = self.seat()
        given = self.body(serializers.DealSerializer)
        players = given.pop("players")
        hands = {}
        for figures in players:
            player = figures.pop("player")
            hands[player.id] = Hand(**figures)
        if len(hands) < len(players):
            raise Invalid("players", _("A player is listed twice."))
        return self.show(pads.write_deal(seat, hands=hands, **given))


class RemoveDealView(PadResource):
    @extend_schema(
        summary="Remove a deal", request=serializers.WhichDealSerializer, responses=serializers.PadSerializer
    )
    def post(self, request: Request, id: UUID, table: UUID) -> Response:
        return self.show(pads.remove_deal(self.seat(), **self.body(serializers.WhichDealSerializer)))


class AbsentView(PadResource):
    @extend_schema(
        summary="Say who did not come, before the first deal",
        request=serializers.AbsentSerializer,
        responses=serializers.PadSerializer,
    )
    def post(self, request: Request, id: UUID, table: UUID) -> Response:
        seat = self.seat()
        absent = self.body(serializers.AbsentSerializer, seat.table)["absent"]
        return self.show(pads.set_absent(seat, [str(entry.id) for entry in absent]))


urlpatterns = [
    path(TABLE + "report/", ReportView.as_view()),
    answer("report/withdraw/", reports.withdraw, "Take your report back", serializers.AnswerSerializer),
    action(
        TABLE + "report/accept/",
        TableResource,
        overdue.accept,
        "Accept a report, as a referee",
        serializers.ReasonedAnswerSerializer,
    ),
    answer("confirm/", reports.confirm, "Confirm another side's report", serializers.AnswerSerializer),
    answer(
        "contest/", reports.contest, "Contest another side's report", serializers.ReasonedAnswerSerializer
    ),
    path(TABLE + "pad/", PadView.as_view()),
    path(TABLE + "pad/remove/", RemoveDealView.as_view()),
    path(TABLE + "pad/absent/", AbsentView.as_view()),
]
