"""Leagues, their staff and their journal."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from tongist.core.api.pagination import query_name
from tongist.core.api.parsers import JSONParser
from tongist.core.limits.uploads import is_over_the_limit
from tongist.core.problems import Problem
from tournaments import access
from tournaments.api.base import View
from tournaments.api.resources import Resource
from tournaments.api.serializers import leagues as serializers
from tournaments.models import JournalEntry, Role
from tournaments.services.base import journal
from tournaments.services.leagues import leagues, logo_files, logos


class LeagueResource(Resource):
    response_serializer = serializers.LeagueSerializer

    def context_for(self, row: Any) -> dict[str, Any]:
        return {"request": self.request}


class LeaguesView(LeagueResource):
    @extend_schema(
        summary="List leagues", operation_id="leagues_list", responses=serializers.LeagueSerializer(many=True)
    )
    def get(self, request: Request) -> Response:
        return self.listing(
            access.visible_leagues(self.viewer), self.response_serializer, context=self.context_for(None)
        )

    @extend_schema(
        summary="Found a league",
        request=serializers.NewLeagueSerializer,
        responses={201: serializers.LeagueSerializer},
    )
    def post(self, request: Request) -> Response:
        return self.show(leagues.create_league(self.actor, **self.body(serializers.NewLeagueSerializer)), 201)


class LeagueView(LeagueResource):
    @extend_schema(summary="Read a league", responses=serializers.LeagueSerializer)
    def get(self, request: Request, id: UUID) -> Response:
        return self.show(self.league(id))

    @extend_schema(
        summary="Change a league",
        request=serializers.LeagueChangeSerializer,
        responses=serializers.LeagueSerializer,
    )
    def patch(self, request: Request, id: UUID) -> Response:
        league = self.league(id)
        return self.show(
            leagues.change_league(self.actor, league, **self.body(serializers.LeagueChangeSerializer))
        )


class LogoJSONParser(JSONParser):
    max_bytes = logo_files.MOST_BYTES * 3 // 2  # With room for base64.


class LogoView(LeagueResource):
    parser_classes = [LogoJSONParser, MultiPartParser]

    @extend_schema(
        summary="Give a league a logo",
        request={
            "multipart/form-data": serializers.UploadedLogoSerializer,
            "application/json": serializers.EncodedLogoSerializer,
        },
        responses=serializers.LeagueSerializer,
    )
    def post(self, request: Request, id: UUID) -> Response:
        league = self.league(id, Role.OWNER)
        if is_over_the_limit(request):
            raise Problem(413, "too_large", logo_files.too_large().reason)
        if request.content_type.startswith(MultiPartParser.media_type):
            data = serializers.UploadedLogoSerializer.read(request)["file"].read(logo_files.MOST_BYTES + 1)
        else:
            data = serializers.EncodedLogoSerializer.read(request)["file"]
        return self.show(logos.set_logo(self.actor, league, logo_files.read(data)))

    @extend_schema(summary="Remove a league's logo", responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        logos.set_logo(self.actor, self.league(id), None)
        return Response(status=204)


class StaffView(Resource):
    response_serializer = serializers.StaffSerializer

    @extend_schema(summary="List the staff", responses=response_serializer(many=True))
    def get(self, request: Request, id: UUID) -> Response:
        return self.listing(
            self.league(id, Role.AUDITOR).staff.select_related("account"), self.response_serializer
        )

    @extend_schema(
        summary="Give or change a role", request=serializers.RoleSerializer, responses=response_serializer
    )
    def post(self, request: Request, id: UUID) -> Response:
        league = self.league(id)
        return self.show(leagues.set_role(self.actor, league, **self.body(serializers.RoleSerializer)))


class PeopleView(View):
    @extend_schema(
        summary="Find people to give a role to",
        parameters=[OpenApiParameter("q", str, description="Part of a name, or a whole username.")],
        responses=serializers.PersonSerializer(many=True),
    )
    def get(self, request: Request, id: UUID) -> Response:
        league = self.league(id, Role.OWNER)
        found = leagues.find_people(self.actor, league, query_name(request, "q"))
        return self.listing(found, serializers.PersonSerializer)


class StaffMemberView(View):
    @extend_schema(summary="Take someone off the staff", responses={204: None})
    def delete(self, request: Request, id: UUID, staff: UUID) -> Response:
        leagues.remove_staff(self.actor, get_object_or_404(self.league(id).staff, id=staff))
        return Response(status=204)


class JournalView(View):
    @extend_schema(summary="Read the journal", responses=serializers.JournalLineSerializer(many=True))
    def get(self, request: Request, id: UUID) -> Response:
        rows = self.journal(id).select_related("actor", "reason", "tournament")
        return self.listing(rows, serializers.JournalLineSerializer, prepare=journal.lines)

    def journal(self, id: UUID) -> QuerySet[JournalEntry]:
        return self.league(id, Role.AUDITOR).journal.all()


class TournamentJournalView(JournalView):
    def journal(self, id: UUID) -> QuerySet[JournalEntry]:
        return self.tournament(id, Role.AUDITOR).journal.all()


urlpatterns = [
    path("leagues/", LeaguesView.as_view()),
    path("leagues/<uuid:id>/", LeagueView.as_view()),
    path("leagues/<uuid:id>/logo/", LogoView.as_view()),
    path("leagues/<uuid:id>/staff/", StaffView.as_view()),
    path("leagues/<uuid:id>/staff/search/", PeopleView.as_view()),
    path("leagues/<uuid:id>/staff/<uuid:staff>/", StaffMemberView.as_view()),
    path("leagues/<uuid:id>/journal/", JournalView.as_view()),
    path("tournaments/<uuid:id>/journal/", TournamentJournalView.as_view()),
]
