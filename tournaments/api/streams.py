from uuid import UUID

from django.http import StreamingHttpResponse
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from tongist.accounts.api.streams import StreamView
from tongist.core.streams.responses import described
from tournaments.api.base import View
from tournaments.services.reports.feeds import TournamentFeed


class TournamentStreamView(StreamView, View):
    @extend_schema(
        summary="Follow a tournament",
        responses=described(
            "A frame named `changed` {status, stage, round} at once, and whenever its public entries, "
            "seatings, results or standings change. Once it has ended, a frame named `end` {status}."
        ),
    )
    def get(self, request: Request, id: UUID) -> StreamingHttpResponse:
        return self.stream(TournamentFeed(self.viewer, self.tournament(id)))


urlpatterns = [path("tournaments/<uuid:id>/stream/", TournamentStreamView.as_view())]
