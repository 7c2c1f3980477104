"""Changing a password, and confirming or removing an address."""

from django.contrib.auth import update_session_auth_hash
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from tongist.accounts.api.authentication import account_of
from tongist.accounts.api.serializers import (
    KeyAndPasswordSerializer,
    PasswordChangeSerializer,
    PasswordSerializer,
)
from tongist.accounts.api.views import ISSUED, TAGS, PasswordView, issued
from tongist.accounts.services import addresses, attempts, passwords
from tongist.accounts.services.links import link_spent
from tongist.accounts.services.tokens import issue_token_for_password
from tongist.core.api.serializers import StrictSerializer
from tongist.core.api.throttling import client_address


@extend_schema(tags=TAGS)
class PasswordChangeView(APIView):
    @extend_schema(summary="Change your password", request=PasswordChangeSerializer, responses=ISSUED)
    def post(self, request: Request) -> Response:
        """Ends other sessions, and every token that is not kept, this one too. Answers with a new one."""
        user = account_of(request)
        passwords.change_password(user, **PasswordChangeSerializer.read(request))
        if request.auth is None:
            update_session_auth_hash(request, user)
        return issued(*issue_token_for_password(user, "password change"))


@extend_schema(tags=TAGS)
class SendLinkView(APIView):
    @extend_schema(summary="Have your address's link sent again", request=None, responses={202: None})
    def post(self, request: Request) -> Response:
        """409 `nothing_to_confirm`, `mail_not_set_up`, `no_password` or `bot_account` says why not."""
        StrictSerializer.read(request)
        addresses.send_link_again(account_of(request))
        return Response(status=202)


@extend_schema(tags=TAGS)
class ConfirmAddressView(PasswordView):
    @extend_schema(summary="Confirm an address", request=KeyAndPasswordSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Password resets go to it from then on. 410 `link_spent` for a key that no longer works."""
        given = KeyAndPasswordSerializer.read(request)
        holder = addresses.find_key_holder(given["key"])
        if holder is None:
            attempts.count_wrong_token(client_address(request))
            raise link_spent()
        addresses.confirm(holder, given["password"])
        return Response(status=204)


@extend_schema(tags=TAGS)
class RemoveAddressView(APIView):
    @extend_schema(summary="Remove your address", request=PasswordSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """The confirmed one too, after which only a login link can reset your password."""
        addresses.remove(account_of(request), **PasswordSerializer.read(request))
        return Response(status=204)
