from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import IsAuthenticatedOrReadOnly
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from tongist.accounts.api.authentication import account_of
from tongist.accounts.services import find_accounts
from tournaments.api import shapes
from tournaments.models import Tournament
from tournaments.services import entries, progress, reading, setup


@extend_schema(tags=["tournaments"])
class View(GenericAPIView[Any]):
    permission_classes = [IsAuthenticatedOrReadOnly]

    def tournament(self, id: UUID) -> Tournament:
        return get_object_or_404(Tournament, id=id)

    def listing(self, rows: Any, shape: type[Serializer[Any]]) -> Response:
        return self.get_paginated_response(shape(self.paginate_queryset(rows), many=True).data)


class TournamentsView(View):
    @extend_schema(
        summary="List tournaments",
        operation_id="tournaments_list",
        responses=shapes.TournamentSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        return self.listing(Tournament.objects.prefetch_related("stages"), shapes.TournamentSerializer)

    @extend_schema(
        summary="Create a tournament",
        request=shapes.NewTournamentSerializer,
        responses={201: shapes.TournamentSerializer},
    )
    def post(self, request: Request) -> Response:
        tournament = setup.create_tournament(
            account_of(request), **shapes.NewTournamentSerializer.read(request)
        )
        return Response(shapes.TournamentSerializer(tournament).data, 201)


class TournamentView(View):
    @extend_schema(summary="Read a tournament", responses=shapes.TournamentSerializer)
    def get(self, request: Request, id: UUID) -> Response:
        return Response(shapes.TournamentSerializer(self.tournament(id)).data)


class EntriesView(View):
    @extend_schema(summary="List the entries", responses=shapes.EntrySerializer(many=True))
    def get(self, request: Request, id: UUID) -> Response:
        return self.listing(self.tournament(id).entries.select_related("player"), shapes.EntrySerializer)

    @extend_schema(
        summary="Enter", request=shapes.NewEntrySerializer, responses={201: shapes.EntrySerializer}
    )
    def post(self, request: Request, id: UUID) -> Response:
        tournament, body = self.tournament(id), shapes.NewEntrySerializer.read(request)
        players = find_accounts([body["player"]], "player")
        (entry,) = entries.enter(account_of(request), tournament, players, body.get("seed"))
        return Response(shapes.EntrySerializer(entry).data, 201)


class StartView(View):
    @extend_schema(summary="Seat the first round", request=None, responses=shapes.TournamentSerializer)
    def post(self, request: Request, id: UUID) -> Response:
        tournament = progress.start(account_of(request), self.tournament(id))
        return Response(shapes.TournamentSerializer(tournament).data)


class TablesView(View):
    @extend_schema(summary="List the tables", responses=shapes.TableSerializer(many=True))
    def get(self, request: Request, id: UUID) -> Response:
        return self.listing(reading.tables_of(self.tournament(id)), shapes.TableSerializer)


class StandingsView(View):
    @extend_schema(summary="Read the standings", responses=shapes.StandingSerializer(many=True))
    def get(self, request: Request, id: UUID) -> Response:
        return self.listing(reading.standings_of(self.tournament(id)), shapes.StandingSerializer)
