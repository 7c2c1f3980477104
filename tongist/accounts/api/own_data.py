"""Exporting and erasing one's own account."""

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from tongist.accounts.api.authentication import account_of
from tongist.accounts.api.views import TAGS
from tongist.accounts.names import MAX_USERNAME_LENGTH
from tongist.accounts.services import erasure, export
from tongist.accounts.services.tokens import MAX_PASSWORD_LENGTH
from tongist.core.api.serializers import StrictCharField, StrictSerializer


class ErasureSerializer(StrictSerializer):
    password = StrictCharField(
        max_length=MAX_PASSWORD_LENGTH,
        required=False,
        trim_whitespace=False,
        style={"input_type": "password"},
    )
    username = StrictCharField(
        max_length=MAX_USERNAME_LENGTH, required=False, help_text="Instead, if the account has no password."
    )


@extend_schema(tags=TAGS)
class ExportView(APIView):
    @extend_schema(summary="Download everything held about you", responses=OpenApiTypes.OBJECT)
    def get(self, request: Request) -> FileResponse:
        return export.download_export(account_of(request))


@extend_schema(tags=TAGS)
class EraseView(APIView):
    @extend_schema(summary="Erase your account for good", request=ErasureSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """You resign open games and withdraw from tournaments. Results stay, under a neutral name.

        409 `in_a_team`, `last_owner` or `last_superuser` says what must be done first.
        """
        erasure.erase_own(account_of(request), **ErasureSerializer.read(request))
        return Response(status=204)
