from typing import Any, cast
from uuid import UUID

from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from games import access
from games.api import serializers
from games.engine.state import OVER, Status
from games.services import friendlies, moves, reading
from games.store import history
from tongist.accounts.api.authentication import account_of, viewer_of
from tongist.core import priority
from tongist.core.api.pagination import MAX_LIMIT, Joined, query_integer
from tongist.core.api.serializers import StrictSerializer
from tongist.core.problems import Invalid

# Views hold hands, so no cache on the way may keep one.
PRIVATE = {"Cache-Control": "no-store"}


@extend_schema(tags=["games"])
class GamesView(GenericAPIView[Any]):
    @extend_schema(
        summary="List your games, with those that wait on you first",
        operation_id="games_list",
        parameters=[OpenApiParameter("status", str, description="Only these, such as `waiting,playing`.")],
        responses=serializers.MyGameSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        player = account_of(request)
        playing, played = reading.open_seats_of(player), reading.past_seats_of(player)
        if wanted := request.query_params.get("status", "").replace(",", " ").lower().split():
            if not set(wanted) <= set(Status):
                raise Invalid(
                    "status",
                    _("Give any of {status}, with commas between them.").format(status=", ".join(Status)),
                )
            playing = playing.filter(game__status__in=wanted)
            played = played.filter(game__status__in=[status for status in wanted if status in OVER])
        seats = self.paginate_queryset(Joined(playing, played))  # type: ignore[arg-type]
        return self.get_paginated_response(serializers.MyGameSerializer(seats, many=True).data)

    @extend_schema(
        summary="Create a friendly game",
        request=serializers.NewGameSerializer,
        responses={201: serializers.GameSerializer},
    )
    def post(self, request: Request) -> Response:
        """You must be one of the players, or an organiser. 409 `too_many_games` if too many are open."""
        creator, body = account_of(request), serializers.NewGameSerializer.read(request)
        game = friendlies.open_friendly(
            creator, body["players"], body["rules"], body["bots"], body.get("partner"), body["bot_level"]
        )
        view = reading.view_for(creator, history.state_of(game))
        return Response(view, 201, headers={**PRIVATE, "Location": f"{request.path}{game.id}/"})


@extend_schema(tags=["games"])
class GameView(APIView):
    permission_classes = [AllowAny]

    @extend_schema(
        summary="See a game from your seat, or as a spectator", responses=serializers.GameSerializer
    )
    def get(self, request: Request, id: UUID) -> Response:
        viewer = viewer_of(request)
        game = access.watched_game(viewer, id)
        view = reading.explained_view_for(viewer, game, history.state_of(game))
        if view["you"] is None:
            priority.note_spectator(request)
        return Response(view, headers=PRIVATE)


@extend_schema(tags=["games"])
class MovesView(APIView):
    @extend_schema(
        summary="Make a move",
        request=serializers.MOVE,
        examples=serializers.MOVE_EXAMPLES,
        responses={201: serializers.AcceptedMoveSerializer},
        parameters=[
            OpenApiParameter(
                "Idempotency-Key",
                str,
                OpenApiParameter.HEADER,
                description="Any text of your own. A move sent again with the same key is applied once.",
            )
        ],
    )
    def post(self, request: Request, id: UUID) -> Response:
        """The answer is sent only once the move is on disk."""
        player = account_of(request)
        body = cast(dict[str, Any], request.data)  # The parser lets only objects through.
        answer = moves.answer_move(player, id, body, request.META.get("HTTP_IDEMPOTENCY_KEY"))
        return Response(answer, 201, headers=PRIVATE)


@extend_schema(tags=["games"])
class DeclineView(APIView):
    @extend_schema(summary="Decline a friendly game", request=None, responses=serializers.GameSerializer)
    def post(self, request: Request, id: UUID) -> Response:
        """It is called off for everyone. 409 `cannot_decline` once it is dealt, or in a tournament."""
        player = account_of(request)
        StrictSerializer.read(request)
        return Response(reading.view_for(player, friendlies.decline(player, id)), headers=PRIVATE)


@extend_schema(tags=["games"])
class EventsView(APIView):
    permission_classes = [AllowAny]

    @extend_schema(
        summary="List a game's events, as you may see them",
        responses=serializers.EventPageSerializer,
        parameters=[
            OpenApiParameter("after", int, description="The last `seq` that you have."),
            OpenApiParameter("limit", int, description=f"Events on a page: {MAX_LIMIT}, or fewer."),
        ],
    )
    def get(self, request: Request, id: UUID) -> Response:
        viewer, after = viewer_of(request), query_integer(request, "after", 0)
        limit = min(query_integer(request, "limit", MAX_LIMIT, minimum=1), MAX_LIMIT)
        game = access.watched_game(viewer, id)
        more = after + limit < game.seq
        next_url = replace_query_param(request.build_absolute_uri(), "after", after + limit) if more else None
        events = reading.events_for(viewer, game, after, limit)
        return Response({"results": events, "next": next_url}, headers=PRIVATE)


@extend_schema(tags=["games"])
class RecordView(APIView):
    permission_classes = [AllowAny]

    @extend_schema(
        summary="Download the signed record of a game that is over", responses=serializers.RecordSerializer
    )
    def get(self, request: Request, id: UUID) -> Response:
        return Response(reading.record_of(access.watched_game(viewer_of(request), id)))
