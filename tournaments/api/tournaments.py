"""A tournament as a whole: its settings, its start and end, and its announcements."""

from uuid import UUID

from django.db.models import prefetch_related_objects
from django.urls import path
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from tongist.core.http.etags import with_etag
from tongist.core.problems import Invalid
from tongist.core.serving.shared_answers import shared_by_visitors
from tournaments import access
from tournaments.api.base import View
from tournaments.api.resources import Resource, action, previewed_action, take_seen
from tournaments.api.serializers import tournaments as serializers
from tournaments.api.serializers.common import NeededReasonSerializer, SeqSerializer
from tournaments.api.serializers.play import TableSerializer
from tournaments.models import Role, Tournament
from tournaments.services.base import reading, scopes
from tournaments.services.base.freshness import unchanged
from tournaments.services.lifecycle import running, setup
from tournaments.services.notify import notices
from tournaments.services.reports.feeds import public_stamps


class TournamentResource(Resource):
    response_serializer = serializers.TournamentDetailSerializer
    scope = scopes.status

    def find(self) -> Tournament:
        return self.tournament(self.kwargs["id"])


class TournamentsView(TournamentResource):
    @extend_schema(
        summary="List tournaments, newest first",
        operation_id="tournaments_list",
        parameters=[OpenApiParameter("league", UUID, description="Only this league's.")],
        responses=serializers.TournamentSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        rows = access.visible_tournaments(self.viewer).prefetch_related(reading.stages_to_show())
        if league := request.query_params.get("league", "").strip():
            try:
                rows = rows.filter(league=UUID(league))
            except ValueError:
                raise Invalid("league", _("Send a league's id.")) from None
        return self.listing(rows, serializers.TournamentSerializer)

    @extend_schema(
        summary="Create a tournament",
        request=serializers.NewTournamentSerializer,
        responses={201: serializers.TournamentDetailSerializer},
    )
    def post(self, request: Request) -> Response:
        return self.show(
            setup.create_tournament(self.actor, **self.body(serializers.NewTournamentSerializer)), 201
        )


class TournamentView(TournamentResource):
    @extend_schema(summary="Read a tournament", responses=serializers.TournamentDetailSerializer)
    def get(self, request: Request, id: UUID) -> Response:
        tournament = self.find()
        prefetch_related_objects([tournament], reading.stages_to_show())
        return self.show(tournament)

    @extend_schema(
        summary="Change the settings",
        request=serializers.TournamentChangeSerializer,
        responses=serializers.TournamentDetailSerializer,
    )
    def patch(self, request: Request, id: UUID) -> Response:
        tournament, body = self.find(), self.body(serializers.TournamentChangeSerializer)
        with unchanged(scopes.settings(tournament), take_seen(body)):
            setup.change_tournament(self.actor, tournament, **body)
        return self.show(self.find())


class CancelPreviewView(View):
    @extend_schema(
        summary="List the tables that cancelling would abort", responses=TableSerializer(many=True)
    )
    def get(self, request: Request, id: UUID) -> Response:
        return self.listing(running.playing_tables(self.tournament(id, Role.AUDITOR)), TableSerializer)


class AnnouncementsView(Resource):
    response_serializer = serializers.AnnouncementSerializer

    @extend_schema(summary="List the announcements, newest first", responses=response_serializer(many=True))
    def get(self, request: Request, id: UUID) -> Response:
        return self.listing(
            self.tournament(id).announcements.select_related("author"), self.response_serializer
        )

    @extend_schema(
        summary="Announce",
        request=serializers.NewAnnouncementSerializer,
        responses={201: response_serializer},
    )
    def post(self, request: Request, id: UUID) -> Response:
        tournament, body = self.tournament(id), self.body(serializers.NewAnnouncementSerializer)
        with unchanged(scopes.announcing(tournament), take_seen(body)):
            announcement = notices.announce(self.actor, tournament, body["subject"], body["text"])
        return self.show(announcement, 201)


ONE = "tournaments/<uuid:id>/"
urlpatterns = [
    path("tournaments/", TournamentsView.as_view()),
    path(ONE, shared_by_visitors(public_stamps, with_etag(TournamentView.as_view()))),
    action(
        ONE + "start/",
        TournamentResource,
        running.start,
        "Seat the first round",
        SeqSerializer,
        checks_itself=True,
    ),
    action(ONE + "pause/", TournamentResource, running.pause, "Pause every table"),
    action(ONE + "resume/", TournamentResource, running.resume, "Resume the tournament"),
    *previewed_action(
        ONE + "close/",
        TournamentResource,
        running.close,
        "End early, with the standings as they are",
        scope=scopes.ending,
    ),
    action(
        ONE + "cancel/",
        TournamentResource,
        running.cancel,
        "Call it off",
        NeededReasonSerializer,
        scopes.ending,
    ),
    path(ONE + "cancel/preview/", CancelPreviewView.as_view()),
    path(ONE + "announcements/", AnnouncementsView.as_view()),
]
