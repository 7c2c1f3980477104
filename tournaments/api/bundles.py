"""A tournament's signed bundle, and its proof."""

from uuid import UUID

from django.http.response import HttpResponseBase
from django.urls import path
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from tongist.core.http.gzipped import gzipped_json
from tongist.core.problems import Invalid, Problem
from tournaments.api.base import View
from tournaments.models import Entry, Tournament
from tournaments.services.reports import bundles, kept_proofs


class BundleView(View):
    @extend_schema(
        summary="Download the signed bundle",
        description="For `tongist verify`. Staff get it at any time. Once the tournament has ended, so does "
        "anyone who can see it, without the reasons.",
        responses=OpenApiTypes.OBJECT,
    )
    def get(self, request: Request, id: UUID) -> HttpResponseBase:
        return bundles.bundle_for(self.viewer, self.tournament(id))


class ProofView(View):
    @extend_schema(
        summary="Download the proof",
        description="A `tongist-bundle/2`, for `tongist verify`: the log, the records of the games that it "
        "lists, and the standings. A worker makes a big one: ask again after `Retry-After`.",
        parameters=[OpenApiParameter("entry", UUID, description="Hold only this entry's records.")],
        responses={
            200: OpenApiTypes.OBJECT,
            202: OpenApiResponse(OpenApiTypes.OBJECT, description="It is being made."),
        },
    )
    def get(self, request: Request, id: UUID) -> HttpResponseBase:
        tournament = self.tournament(id)
        proof = kept_proofs.proof_for(tournament, _entry(tournament, request.query_params.get("entry", "")))
        if proof is None:
            headers = {"Retry-After": str(kept_proofs.RETRY_SECONDS), "Cache-Control": "no-store"}
            return Response({"detail": kept_proofs.BEING_MADE}, status=202, headers=headers)
        return gzipped_json(request, proof, f"proof-{id}.json")


def _entry(tournament: Tournament, given: str) -> Entry | None:
    if not given:
        return None
    try:
        return tournament.entries.get(id=UUID(given))
    except ValueError:
        raise Invalid("entry", _("Give the id of an entry.")) from None
    except Entry.DoesNotExist:
        raise Problem(404, "not_found", _("This tournament has no such entry.")) from None


urlpatterns = [
    path("tournaments/<uuid:id>/bundle/", BundleView.as_view()),
    path("tournaments/<uuid:id>/proof/", ProofView.as_view()),
]
