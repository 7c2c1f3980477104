"""Agreeing on a table's time: proposals, answers and notes."""

from typing import Any, ClassVar
from uuid import UUID

from django.urls import path
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from tongist.core.api.serializers import StrictCharField, StrictSerializer
from tongist.core.problems import Problem
from tournaments.api.fields import LocalTimeField
from tournaments.api.play import TABLE, TableResource
from tournaments.models import Table, TimeProposal
from tournaments.models.arranging import MAX_NOTE_LENGTH
from tournaments.services.play import proposals
from tournaments.services.reports import offers


class NewTimeProposalSerializer(StrictSerializer):
    starts_at = LocalTimeField("Null offers to start at once.")


class TimeAnswerSerializer(s.Serializer[Any]):
    entry = s.UUIDField(source="entry.id")
    at = s.DateTimeField(allow_null=True, help_text="Null for a house bot, which accepts anything.")


class TimeProposalSerializer(s.Serializer[Any]):
    id = s.UUIDField(source="proposal.id")
    entry = s.UUIDField(source="proposal.entry_id", help_text="The side that proposed it.")
    starts_at = s.DateTimeField(source="proposal.starts_at")
    at_once = s.BooleanField(
        source="proposal.at_once", help_text="It starts once all accept, by `starts_at`."
    )
    made_at = s.DateTimeField(source="proposal.made_at")
    status = s.CharField(help_text="`open`, `agreed`, `passed`, `taken_back`, or `closed` by another time.")
    accepted = TimeAnswerSerializer(many=True)
    declined = TimeAnswerSerializer(many=True)
    waiting_for = s.SerializerMethodField(help_text="The entries that have not answered.")
    counts = s.BooleanField(help_text="It was made in good time to count at the deadline.")

    def get_waiting_for(self, offered: offers.Offered) -> list[UUID]:
        return [entry.id for entry in offered.waiting_for]


class NewTableNoteSerializer(StrictSerializer):
    text = StrictCharField(max_length=MAX_NOTE_LENGTH)


class TableNoteSerializer(s.Serializer[Any]):
    id = s.UUIDField()
    author = s.CharField(source="author.username")
    text = s.CharField()
    at = s.DateTimeField()


def _answer_with(table: Table, proposal: TimeProposal, status: int = 200) -> Response:
    offered = next(one for one in offers.offered_at(offers.table_in_full(table)) if one.proposal == proposal)
    return Response(TimeProposalSerializer(offered).data, status)


class ProposalsView(TableResource):
    @extend_schema(summary="List the times proposed for a table", responses=TimeProposalSerializer(many=True))
    def get(self, request: Request, id: UUID, table: UUID) -> Response:
        return self.listing(offers.offered_at(offers.table_in_full(self.find())), TimeProposalSerializer)

    @extend_schema(
        summary="Propose a time for your table",
        description="It counts as accepted by your side. A time that is on offer already is accepted.",
        request=NewTimeProposalSerializer,
        responses={201: TimeProposalSerializer},
    )
    def post(self, request: Request, id: UUID, table: UUID) -> Response:
        row = self.find()
        return _answer_with(
            row, proposals.propose(self.actor, row, **self.body(NewTimeProposalSerializer)), 201
        )


class AcceptView(TableResource):
    accepted: ClassVar[bool] = True

    @extend_schema(
        summary="Accept a proposed time",
        description="Once every side has, it is the table's `starts_at`.",
        request=None,
        responses=TimeProposalSerializer,
    )
    def post(self, request: Request, id: UUID, table: UUID, proposal: UUID) -> Response:
        row = self.find()
        return _answer_with(row, proposals.answer(self.actor, row, proposal, accepted=self.accepted))


class DeclineView(AcceptView):
    accepted = False

    @extend_schema(
        summary="Decline a proposed time, or take your own back",
        request=None,
        responses=TimeProposalSerializer,
    )
    def post(self, request: Request, id: UUID, table: UUID, proposal: UUID) -> Response:
        return super().post(request, id, table, proposal)


class NotesView(TableResource):
    permission_classes = [IsAuthenticated]

    @extend_schema(summary="List a table's notes", responses=TableNoteSerializer(many=True))
    def get(self, request: Request, id: UUID, table: UUID) -> Response:
        row = self.find()
        if not proposals.may_read(self.actor, row):
            raise Problem(403, "forbidden", _("Only this table's players and the staff may read its notes."))
        return self.listing(offers.notes_at(row), TableNoteSerializer)

    @extend_schema(
        summary="Leave a note at your table",
        request=NewTableNoteSerializer,
        responses={201: TableNoteSerializer},
    )
    def post(self, request: Request, id: UUID, table: UUID) -> Response:
        note = proposals.leave_note(self.actor, self.find(), **self.body(NewTableNoteSerializer))
        return Response(TableNoteSerializer(note).data, 201)


urlpatterns = [
    path(TABLE + "proposals/", ProposalsView.as_view()),
    path(TABLE + "proposals/<uuid:proposal>/accept/", AcceptView.as_view()),
    path(TABLE + "proposals/<uuid:proposal>/decline/", DeclineView.as_view()),
    path(TABLE + "notes/", NotesView.as_view()),
]
