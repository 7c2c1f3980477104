from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from tongist.accounts import services
from tongist.accounts.api.authentication import account_of
from tongist.accounts.api.serializers import (
    AccountChangeSerializer,
    AccountSerializer,
    IssuedTokenSerializer,
    LogInSerializer,
    NewPasswordSerializer,
    NewTokenSerializer,
    ResetRequestSerializer,
    SignUpSerializer,
    TokenSerializer,
)
from tongist.accounts.models import Token
from tongist.accounts.services import attempts, resets
from tongist.accounts.services.tokens import issue_token_for_password
from tongist.core.api.throttling import client_address

TAGS = ["accounts"]
ISSUED = {201: IssuedTokenSerializer}


def issued(row: Token, text: str) -> Response:
    body = IssuedTokenSerializer({"row": row, "token": text}).data
    return Response(body, status=201, headers={"Cache-Control": "no-store"})


class PasswordView(APIView):
    # A revoked token that a client still sends must not keep it from getting a new one.
    authentication_classes = []
    permission_classes = [AllowAny]


@extend_schema(tags=TAGS)
class SignUpView(PasswordView):
    @extend_schema(summary="Create an account and get a token", request=SignUpSerializer, responses=ISSUED)
    def post(self, request: Request) -> Response:
        """403 `signup_closed` where sign-up is turned off."""
        details = SignUpSerializer.read(request)
        attempts.count_sign_up(client_address(request))
        return issued(*services.sign_up(**details))


@extend_schema(tags=TAGS)
class LogInView(PasswordView):
    @extend_schema(summary="Get a token for your password", request=LogInSerializer, responses=ISSUED)
    def post(self, request: Request) -> Response:
        return issued(*services.log_in(**LogInSerializer.read(request), address=client_address(request)))


@extend_schema(tags=TAGS)
class ResetRequestView(PasswordView):
    @extend_schema(summary="Ask for a password reset", request=ResetRequestSerializer, responses={202: None})
    def post(self, request: Request) -> Response:
        """The answer is the same for an unknown account. 409 `mail_not_set_up` where no mail can be sent."""
        attempts.count_reset(client_address(request))
        resets.request_reset(ResetRequestSerializer.read(request)["account"])
        return Response(status=202)


@extend_schema(tags=TAGS)
class NewPasswordView(PasswordView):
    @extend_schema(
        summary="Set a password with a link's key", request=NewPasswordSerializer, responses=ISSUED
    )
    def post(self, request: Request) -> Response:
        """Ends every session, and every token that is not kept. Takes invitations and login links too.

        410 `link_spent` for a key that no longer works.
        """
        given = NewPasswordSerializer.read(request)
        if not services.find_link_holder(given["key"]):
            attempts.count_wrong_token(client_address(request))
        user = resets.set_password(**given)
        return issued(*issue_token_for_password(user, "password reset"))


@extend_schema(tags=TAGS)
class MeView(APIView):
    @extend_schema(summary="Read your account", responses=AccountSerializer)
    def get(self, request: Request) -> Response:
        return Response(AccountSerializer(account_of(request)).data)

    @extend_schema(
        summary="Change your details", request=AccountChangeSerializer, responses=AccountSerializer
    )
    def patch(self, request: Request) -> Response:
        """A new `email` is pending until it is confirmed, and the old address is told."""
        services.change_profile(account_of(request), **AccountChangeSerializer.read(request))
        return self.get(request)


@extend_schema(tags=TAGS)
class TokensView(GenericAPIView[Any]):
    serializer_class = TokenSerializer

    @extend_schema(summary="List your tokens, newest first", responses=TokenSerializer(many=True))
    def get(self, request: Request) -> Response:
        page = self.paginate_queryset(account_of(request).tokens.all())
        return self.get_paginated_response(self.get_serializer(page, many=True).data)

    @extend_schema(summary="Create a token", request=NewTokenSerializer, responses=ISSUED)
    def post(self, request: Request) -> Response:
        return issued(*services.issue_token(account_of(request), **NewTokenSerializer.read(request)))


@extend_schema(tags=TAGS)
class TokenView(APIView):
    @extend_schema(summary="Revoke a token", responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        services.revoke_token(account_of(request), id)
        return Response(status=204)
