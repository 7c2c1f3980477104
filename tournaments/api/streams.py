from uuid import UUID

from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request

from games.api.streams import RESUMING, resumed_after
from tongist.accounts.api.streams import StreamView
from tongist.core.api.pagination import query_flag
from tongist.core.streams.responses import described
from tournaments.api.base import View
from tournaments.services.disputes import disputes
from tournaments.services.reports.feeds import TournamentFeed
from tournaments.services.reports.player_feeds import DisputeFeed, HomeFeed, WaitingFeed


class TournamentStreamView(StreamView, View):
    @extend_schema(
        summary="Follow a tournament",
        parameters=[
            OpenApiParameter("stay", bool, description="Send no `end`, and stay open for later rulings."),
            *RESUMING,
        ],
        responses=described(
            "A frame named `changed` {status, stage, round} at once, and whenever its public entries, "
            "seatings, results or standings change. Once it has ended, a frame named `end` {status}. "
            "With `after` or `Last-Event-ID`, also each later line of `log/`, with its `seq` as the `id`."
        ),
    )
    def get(self, request: Request, id: UUID) -> StreamingHttpResponse:
        stay, after = query_flag(request, "stay"), resumed_after(request)
        return self.stream(TournamentFeed(self.viewer, self.tournament(id), stay=stay, after=after))


class DisputeStreamView(StreamView, View):
    permission_classes = [IsAuthenticated]

    @extend_schema(
        summary="Follow a dispute",
        responses=described(
            "A frame named `changed` {status} at once, and after each comment or other change."
        ),
    )
    def get(self, request: Request, id: UUID) -> StreamingHttpResponse:
        dispute = get_object_or_404(disputes.visible_to(self.actor).select_related("table"), id=id)
        return self.stream(DisputeFeed(self.actor, dispute))


class WaitingStreamView(StreamView, View):
    permission_classes = [IsAuthenticated]

    @extend_schema(
        tags=["games"],
        summary="Follow the list of games that wait for you",
        responses=described(
            "A frame named `waiting` {games, count, now} at once, and whenever the list changes. "
            "Each game is {game, tournament, title, status, seq, deadline}, the most urgent first."
        ),
    )
    def get(self, request: Request) -> StreamingHttpResponse:
        return self.stream(WaitingFeed(self.actor))


class HomeStreamView(StreamView, View):
    permission_classes = [IsAuthenticated]

    @extend_schema(
        tags=["games"],
        summary="Follow your games, entries, tables, announcements and disputes",
        responses=described("A frame named `changed` {} at once, and whenever any of them changes."),
    )
    def get(self, request: Request) -> StreamingHttpResponse:
        return self.stream(HomeFeed(self.actor))


urlpatterns = [
    path("tournaments/<uuid:id>/stream/", TournamentStreamView.as_view()),
    path("disputes/<uuid:id>/stream/", DisputeStreamView.as_view()),
    path("me/waiting/stream/", WaitingStreamView.as_view()),
    path("me/home/stream/", HomeStreamView.as_view()),
]
