"""A league's finished games, for those who study them or train a bot."""

from uuid import UUID

from django.http.response import HttpResponseBase
from django.urls import path
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from games.services.decision_export import CONTENT_TYPE, lines_of
from tongist.core.http import downloads
from tongist.core.problems import Invalid
from tournaments.api.base import View
from tournaments.services.reports import skill


class DecisionsView(View):
    permission_classes = [IsAuthenticated]

    @extend_schema(
        summary="Download the finished games, with a line for each decision",
        description="In the order in which they ended. The `Link` header names the next part, if any.",
        parameters=[OpenApiParameter("after", UUID, description="The last game that you have.")],
        responses={(200, CONTENT_TYPE): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, id: UUID) -> HttpResponseBase:
        league, after = self.league(id), request.query_params.get("after")
        try:
            last = UUID(after) if after else None
        except ValueError:
            raise Invalid("after", _("Give the id of a game.")) from None
        games, more = skill.part_of_games(league, last)
        headers = downloads.attachment(f"decisions-{id}.ndjson", CONTENT_TYPE)
        if more:
            following = replace_query_param(request.build_absolute_uri(), "after", str(games[-1].id))
            headers["Link"] = f'<{following}>; rel="next"'
        return downloads.response_of(
            downloads.spooled(line for game in games for line in lines_of(game)), headers
        )


urlpatterns = [path("leagues/<uuid:id>/exports/decisions/", DecisionsView.as_view())]
