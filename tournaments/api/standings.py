"""What is worked out from a tournament: its standings, and the preview of its rounds."""

from types import SimpleNamespace
from uuid import UUID

from django.urls import path
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from tongist.core.api.pagination import query_integer
from tongist.core.http.etags import with_etag
from tongist.core.problems import Invalid
from tongist.core.serving.shared_answers import shared_by_visitors
from tournaments.api.base import View
from tournaments.api.finding import FINDING
from tournaments.api.serializers.standings import StagePreviewSerializer, StandingSerializer
from tournaments.models import Role
from tournaments.services.base import finding, kept_standings
from tournaments.services.base.reading import Ranked
from tournaments.services.lifecycle import running
from tournaments.services.reports import skill
from tournaments.services.reports.feeds import public_stamps

# Laying out a round robin takes time that grows with the square of the entries.
MOST_IMAGINED_ENTRIES = 200


class StandingsView(View):
    @extend_schema(
        summary="Read the standings",
        parameters=[
            OpenApiParameter("stage", int, description="Only this stage's, group by group."),
            OpenApiParameter("par", int, description="1 adds `above_par`, for all stages together."),
            *FINDING,
        ],
        responses=StandingSerializer(many=True),
    )
    def get(self, request: Request, id: UUID) -> Response:
        tournament, stage = self.tournament(id), query_integer(request, "stage", 0, minimum=1)
        if stage and not tournament.stages.filter(number=stage).exists():
            raise Invalid("stage", _("This tournament has no stage {stage}.").format(stage=stage))
        kept = kept_standings.of(tournament, self.viewer)
        ranking = kept.ranked(stage or None)
        self.open_at(lambda sought: finding.in_order(tournament, sought, ranking.position_of))
        prepare = _with_par if query_integer(request, "par", 0) else list
        return self.listing(ranking, StandingSerializer, prepare=prepare, context={"marks": kept.marks()})


def _with_par(rows: list[Ranked]) -> list[SimpleNamespace]:
    sums = skill.above_par([row.entry.id for row in rows])
    return [SimpleNamespace(**row._asdict(), above_par=sums.get(row.entry.id)) for row in rows]


class PreviewView(View):
    @extend_schema(
        summary="Preview the rounds and tables",
        parameters=[OpenApiParameter("entries", int, description="If not given, as many as are entered.")],
        responses=StagePreviewSerializer(many=True),
    )
    def get(self, request: Request, id: UUID) -> Response:
        tournament = self.tournament(id, Role.AUDITOR)
        entrants = query_integer(request, "entries", 0, minimum=2)
        if entrants > MOST_IMAGINED_ENTRIES:
            raise Invalid(
                "entries",
                _("Send {most} at most.").format(most=MOST_IMAGINED_ENTRIES),
            )
        return self.listing(running.preview_of(tournament, entrants or None), StagePreviewSerializer)


urlpatterns = [
    path(
        "tournaments/<uuid:id>/standings/",
        shared_by_visitors(public_stamps, with_etag(StandingsView.as_view())),
    ),
    path("tournaments/<uuid:id>/preview/", PreviewView.as_view()),
]
