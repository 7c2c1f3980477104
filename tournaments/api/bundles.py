"""A tournament's signed bundle."""

from uuid import UUID

from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from tournaments.api.base import View
from tournaments.services.reports import bundles


class BundleView(View):
    @extend_schema(
        summary="Download the signed bundle",
        description="For `tongist verify`. Staff get it at any time. Once the tournament has ended, so does "
        "anyone who can see it, without the reasons.",
        responses=OpenApiTypes.OBJECT,
    )
    def get(self, request: Request, id: UUID) -> Response:
        return Response(bundles.bundle_for(self.viewer, self.tournament(id)))


urlpatterns = [path("tournaments/<uuid:id>/bundle/", BundleView.as_view())]
