"""Leagues, their staff and their journal."""

from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from tournaments import access
from tournaments.api.base import View
from tournaments.api.resources import Resource
from tournaments.api.serializers import leagues as shapes
from tournaments.models import JournalEntry, Role
from tournaments.services.base import journal
from tournaments.services.leagues import leagues


class LeaguesView(Resource):
    shape = shapes.LeagueSerializer

    @extend_schema(summary="List leagues", operation_id="leagues_list", responses=shape(many=True))
    def get(self, request: Request) -> Response:
        return self.listing(access.visible_leagues(self.viewer), self.shape)

    @extend_schema(summary="Found a league", request=shapes.NewLeagueSerializer, responses={201: shape})
    def post(self, request: Request) -> Response:
        return self.show(leagues.create_league(self.actor, **self.body(shapes.NewLeagueSerializer)), 201)


class LeagueView(Resource):
    shape = shapes.LeagueSerializer

    @extend_schema(summary="Read a league", responses=shape)
    def get(self, request: Request, id: UUID) -> Response:
        return self.show(self.league(id))

    @extend_schema(summary="Change a league", request=shapes.LeagueChangeSerializer, responses=shape)
    def patch(self, request: Request, id: UUID) -> Response:
        league = self.league(id)
        return self.show(
            leagues.change_league(self.actor, league, **self.body(shapes.LeagueChangeSerializer))
        )


class StaffView(Resource):
    shape = shapes.StaffSerializer

    @extend_schema(summary="List the staff", responses=shape(many=True))
    def get(self, request: Request, id: UUID) -> Response:
        return self.listing(self.league(id, Role.AUDITOR).staff.select_related("account"), self.shape)

    @extend_schema(summary="Give or change a role", request=shapes.RoleSerializer, responses=shape)
    def post(self, request: Request, id: UUID) -> Response:
        league = self.league(id)
        return self.show(leagues.set_role(self.actor, league, **self.body(shapes.RoleSerializer)))


class StaffMemberView(View):
    @extend_schema(summary="Take someone off the staff", responses={204: None})
    def delete(self, request: Request, id: UUID, staff: UUID) -> Response:
        leagues.remove_staff(self.actor, get_object_or_404(self.league(id).staff, id=staff))
        return Response(status=204)


class JournalView(View):
    @extend_schema(summary="Read the journal", responses=shapes.JournalLineSerializer(many=True))
    def get(self, request: Request, id: UUID) -> Response:
        rows = self.journal(id).select_related("actor", "reason", "tournament")
        return self.listing(rows, shapes.JournalLineSerializer, prepare=journal.lines)

    def journal(self, id: UUID) -> QuerySet[JournalEntry]:
        return self.league(id, Role.AUDITOR).journal.all()


class TournamentJournalView(JournalView):
    def journal(self, id: UUID) -> QuerySet[JournalEntry]:
        return self.tournament(id, Role.AUDITOR).journal.all()


urlpatterns = [
    path("leagues/", LeaguesView.as_view()),
    path("leagues/<uuid:id>/", LeagueView.as_view()),
    path("leagues/<uuid:id>/staff/", StaffView.as_view()),
    path("leagues/<uuid:id>/staff/<uuid:staff>/", StaffMemberView.as_view()),
    path("leagues/<uuid:id>/journal/", JournalView.as_view()),
    path("tournaments/<uuid:id>/journal/", TournamentJournalView.as_view()),
]
