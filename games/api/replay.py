"""The replay routes, and their serializers for OpenAPI."""

from typing import Any, get_args
from uuid import UUID

from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema, extend_schema_serializer
from rest_framework import serializers as s
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from games.api import serializers
from games.api.views import PRIVATE
from games.engine.cards import ALL_CARDS
from games.presentation.frames import Actor, Viewpoint
from games.presentation.narration import SCORE_PARTS
from games.services import replays
from tongist.accounts.api.authentication import viewer_of
from tongist.core.api.pagination import query_integer
from tongist.core.api.serializers import Fields

MAX_FRAMES = 200
SEAT = OpenApiParameter(
    "seat", str, description="What one seat could see: its number or player. Or `spectator`. Default: `all`."
)
REFUSALS = {
    403: OpenApiResponse(description="The game is not over, and you are neither at its table nor staff."),
    409: OpenApiResponse(description="`round_in_play`: that deal is open to nobody yet."),
}


class ReplayEntrySerializer(s.Serializer[Any]):
    seq = s.IntegerField()
    type = s.CharField()
    at = s.DateTimeField()
    round = s.IntegerField(help_text="0 before the first deal.")
    deal = s.IntegerField(help_text="A round that was voided has more than one deal.")
    trick = s.IntegerField(help_text="Of the deal, from 1. 0 before the first deal.")
    actor = s.ChoiceField(get_args(Actor), help_text="Who acted.")
    text = s.CharField(help_text="The event in words.")


class ReplayIndexSerializer(s.Serializer[Any]):
    players = s.ListField(child=s.CharField(), help_text="Usernames, in seat order.")
    names = s.ListField(child=s.CharField(), help_text="What pages, and `text`, call them.")
    over = s.BooleanField(help_text="If false, the deal in play is left out.")
    events = ReplayEntrySerializer(many=True)


class ReplayStateSerializer(serializers.GameSerializer):
    hands = s.ListField(
        child=s.ListField(child=s.ChoiceField(ALL_CARDS)), required=False, help_text="Only with `seat=all`."
    )
    draw_pile = s.ListField(
        child=s.ChoiceField(ALL_CARDS), required=False, help_text="Top card first. Only with `seat=all`."
    )


class ReasonSerializer(s.Serializer[Any]):
    why = s.CharField()
    rule = s.CharField()


class TrickReasonSerializer(ReasonSerializer):
    card = s.ChoiceField(ALL_CARDS, help_text="The card that won.")


class ScoreReasonSerializer(ReasonSerializer):
    def get_fields(self) -> Fields:
        own: Fields = {
            "part": s.ChoiceField(list(SCORE_PARTS)),
            "label": s.CharField(),
            "points": s.IntegerField(),
        }
        return own | super().get_fields()


class ScoreSheetSerializer(s.Serializer[Any]):
    seat = s.IntegerField()
    total = s.IntegerField()
    lines = ScoreReasonSerializer(many=True, help_text="Every part that is not zero.")


class FrameSerializer(serializers.DataOfEvent, ReplayEntrySerializer):
    shown = ("whole", "seen")

    took_ms = s.IntegerField(allow_null=True, help_text="For a move: since the last one, less any pause.")
    legal_moves = s.ListField(
        child=serializers.MoveField(),
        allow_null=True,
        help_text="For a move: what was legal just before it. Null to other seats and to spectators.",
    )
    trick_reason = TrickReasonSerializer(allow_null=True, help_text="With `trick_won`.")
    score_reasons = ScoreSheetSerializer(many=True, allow_null=True, help_text="With `round_scored`.")
    ruling = s.CharField(allow_null=True, help_text="A ruling's reason, for the table's players and staff.")
    state = ReplayStateSerializer(help_text="Just after the event.")

    def get_fields(self) -> Fields:
        return {**super().get_fields(), "data": serializers.data_field()}


@extend_schema_serializer(many=False)
class FramePageSerializer(s.Serializer[Any]):
    results = FrameSerializer(many=True)
    next = s.URLField(allow_null=True)


class ReplayView(APIView):
    permission_classes = [AllowAny]

    def open(self, request: Request, id: UUID) -> tuple[replays.Replay, Viewpoint]:
        replay = replays.replay_for(viewer_of(request), id)
        return replay, replay.viewpoint(request.query_params.get("seat", ""))


@extend_schema(tags=["replay"])
class FrameView(ReplayView):
    @extend_schema(
        summary="See a game as it stood at one event",
        parameters=[OpenApiParameter("seq", int, description="Default: the last open event."), SEAT],
        responses={200: FrameSerializer, **REFUSALS},
    )
    def get(self, request: Request, id: UUID) -> Response:
        """A deal opens to its players and the staff once the next is dealt, and to all when the game ends."""
        replay, viewpoint = self.open(request, id)
        seq = query_integer(request, "seq", len(replay.steps), minimum=1)
        return Response(replay.frame(seq, viewpoint), headers=PRIVATE)


@extend_schema(tags=["replay"])
class IndexView(ReplayView):
    @extend_schema(
        summary="List every open event in words, with its round and trick",
        parameters=[SEAT],
        responses={200: ReplayIndexSerializer, **REFUSALS},
    )
    def get(self, request: Request, id: UUID) -> Response:
        replay, viewpoint = self.open(request, id)
        return Response(replay.index(viewpoint), headers=PRIVATE)


@extend_schema(tags=["replay"])
class FramesView(ReplayView):
    @extend_schema(
        summary="List the frames of the open events",
        parameters=[
            OpenApiParameter("after", int, description="The last `seq` that you have."),
            OpenApiParameter("limit", int, description=f"Frames on a page: {MAX_FRAMES}, or fewer."),
            SEAT,
        ],
        responses={200: FramePageSerializer, **REFUSALS},
    )
    def get(self, request: Request, id: UUID) -> Response:
        replay, viewpoint = self.open(request, id)
        after = query_integer(request, "after", 0)
        limit = min(query_integer(request, "limit", MAX_FRAMES, minimum=1), MAX_FRAMES)
        more = after + limit < len(replay.steps)
        next_url = replace_query_param(request.build_absolute_uri(), "after", after + limit) if more else None
        return Response(
            {"results": replay.frames(viewpoint, after, limit), "next": next_url}, headers=PRIVATE
        )
