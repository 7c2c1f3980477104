"""Disputes and rulings. A dispute answers 404 to all but its table's players, its referee and the staff."""

from typing import Any, ClassVar, cast
from uuid import UUID

from django.shortcuts import get_object_or_404
from django.urls import path
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from games.access import may_review, watched_game
from tongist.core.api.pagination import Pagination
from tongist.core.problems import Invalid
from tournaments.api.resources import Resource, action, take_seen
from tournaments.api.serializers import disputes as serializers
from tournaments.models import Dispute, Ruling
from tournaments.models.base import InStage
from tournaments.services.base import scopes
from tournaments.services.disputes import disputes, rulings
from tournaments.services.disputes.dispute_reading import (
    at_tables_of,
    in_full,
    listed,
    verdict_of,
    with_latest_comments,
)

STATUS = OpenApiParameter("status", enum=Dispute.Status.values, description="Only those in this state.")
MANY = serializers.DisputeSerializer(many=True)


class DisputeResource(Resource):
    permission_classes = [IsAuthenticated]
    response_serializer: ClassVar[type[Serializer[Any]]] = serializers.DisputeSerializer
    scope = scopes.dispute
    of_results = False

    def find(self) -> Dispute:
        rows = disputes.visible_to(self.actor).filter(game__isnull=self.of_results)
        return get_object_or_404(in_full(rows), id=self.kwargs["id"])

    def show_all(self, rows: InStage[Dispute]) -> Response:
        rows = rows.filter(game__isnull=self.of_results)
        if status := self.request.query_params.get("status", "").strip().lower():
            if status not in Dispute.Status.values:
                raise Invalid(
                    "status", _("Give one of {values}.").format(values=", ".join(Dispute.Status.values))
                )
            rows = rows.filter(status=status)
        return self.listing(listed(rows), self.response_serializer, prepare=self._with_comments)

    def _with_comments(self, page: list[Dispute]) -> list[Dispute]:
        kept = with_latest_comments(page)
        if len(kept) < len(page):
            cast(Pagination, self.paginator).end_after(self.request, len(kept))
        return kept


class OwnDisputesView(DisputeResource):
    @extend_schema(
        summary="List the disputes at your tables, open ones first",
        operation_id="disputes_list",
        parameters=[STATUS],
        responses=MANY,
    )
    def get(self, request: Request) -> Response:
        return self.show_all(at_tables_of(self.actor))


class QueueView(DisputeResource):
    @extend_schema(
        summary="List the disputes of your leagues, and those that you were named for",
        parameters=[STATUS],
        responses=MANY,
    )
    def get(self, request: Request) -> Response:
        return self.show_all(disputes.queue_of(self.actor))


class DisputeView(DisputeResource):
    @extend_schema(
        summary="Read a dispute, its comments and its outcome", responses=serializers.DisputeSerializer
    )
    def get(self, request: Request, id: UUID) -> Response:
        return self.show(self.find())


class GameDisputesView(DisputeResource):
    @extend_schema(summary="List a game's disputes", parameters=[STATUS], responses=MANY)
    def get(self, request: Request, id: UUID) -> Response:
        return self.show_all(disputes.visible_to(self.actor).filter(game=watched_game(self.actor, id)))

    @extend_schema(
        summary="Dispute a round or an event of your game",
        request=serializers.NewDisputeSerializer,
        responses={201: serializers.DisputeSerializer},
    )
    def post(self, request: Request, id: UUID) -> Response:
        game = watched_game(self.actor, id)
        return self.show(
            disputes.open_dispute(self.actor, game, **self.body(serializers.NewDisputeSerializer)), 201
        )


class RulingResource(Resource):
    response_serializer = serializers.RulingSerializer

    def context_for(self, row: Any) -> dict[str, Any]:
        return {"with_reasons": True}

    def proposal(self) -> rulings.Proposal:
        terms = self.body(serializers.NewRulingSerializer)
        rest = {name: terms.pop(name, None) for name in ("kind", "reason", "dispute", "later_tables")}
        rest["close_disputes"] = terms.pop("close_disputes", False)
        return rulings.Proposal(seen=take_seen(terms), terms=terms, **rest)


class RulingsView(RulingResource):
    @extend_schema(summary="List a game's rulings", responses=serializers.RulingSerializer(many=True))
    def get(self, request: Request, id: UUID) -> Response:
        game = watched_game(self.viewer, id)
        return self.listing(
            Ruling.objects.filter(game=game).select_related("game", "author", "reason").order_by("seq"),
            self.response_serializer,
            prepare=lambda page: [verdict_of(ruling) for ruling in page],
            context={"with_reasons": may_review(self.viewer, game)},
        )

    @extend_schema(
        summary="Rule on a game",
        request=serializers.NewRulingSerializer,
        responses={201: serializers.RulingSerializer},
    )
    def post(self, request: Request, id: UUID) -> Response:
        return self.show(
            verdict_of(rulings.rule(self.actor, watched_game(self.actor, id), self.proposal())), 201
        )


class RulingPreviewView(RulingResource):
    @extend_schema(
        summary="See all that a ruling would change",
        description="Nothing is kept. With no `later_tables`, started tables are shown as standing.",
        request=serializers.NewRulingSerializer,
        responses=serializers.ConsequencesSerializer,
    )
    def post(self, request: Request, id: UUID) -> Response:
        consequences = rulings.preview(self.actor, watched_game(self.actor, id), self.proposal())
        return Response(serializers.ConsequencesSerializer(consequences).data)


ONE = "disputes/<uuid:id>/"
urlpatterns = [
    path("disputes/", OwnDisputesView.as_view()),
    path("disputes/queue/", QueueView.as_view()),
    path(ONE, DisputeView.as_view()),
    action(ONE + "comment/", DisputeResource, disputes.comment, "Comment", serializers.NewCommentSerializer),
    action(
        ONE + "name-referee/",
        DisputeResource,
        disputes.name_referee,
        "Name a referee for this dispute alone",
        serializers.NamedRefereeSerializer,
    ),
    path("games/<uuid:id>/disputes/", GameDisputesView.as_view()),
    path("games/<uuid:id>/rulings/", RulingsView.as_view()),
    path("games/<uuid:id>/rulings/preview/", RulingPreviewView.as_view()),
]
