"""A game's review."""

from typing import Any
from uuid import UUID

import msgspec
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework import serializers as s
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from games.api.serializers import MoveField
from games.api.views import PRIVATE
from games.services import reviews
from tongist.accounts.api.authentication import viewer_of

RETRY_SECONDS = 2


class MoveCostSerializer(s.Serializer[Any]):
    seq = s.IntegerField()
    seat = s.IntegerField()
    round = s.IntegerField()
    cost = s.FloatField(help_text="In expected points, judged only by what the seat knew. Never negative.")
    move = MoveField(help_text="The move that was made.")
    best = MoveField()


class DealParSerializer(s.Serializer[Any]):
    round = s.IntegerField()
    par = s.ListField(child=s.FloatField(), help_text="What each seat's cards bring, above the table's mean.")
    above_par = s.ListField(child=s.FloatField(), help_text="Its score, less the table's mean and its par.")


class ReviewSerializer(s.Serializer[Any]):
    moves = MoveCostSerializer(many=True, help_text="Those that the players made themselves.")
    deals = DealParSerializer(many=True, help_text="Those that were scored.")


@extend_schema(tags=["replay"])
class ReviewView(APIView):
    permission_classes = [AllowAny]

    @extend_schema(
        summary="Read each move's cost and each deal's par",
        responses={
            200: ReviewSerializer,
            202: OpenApiResponse(OpenApiTypes.OBJECT, description="It is being made. See `Retry-After`."),
            409: OpenApiResponse(description="`game_not_over`"),
        },
    )
    def get(self, request: Request, id: UUID) -> Response:
        if review := reviews.review_for(viewer_of(request), id):
            return Response(msgspec.to_builtins(review), headers=PRIVATE)
        waiting = {"detail": _("The review is being made. Ask again in a moment.")}
        return Response(waiting, 202, headers={**PRIVATE, "Retry-After": str(RETRY_SECONDS)})
