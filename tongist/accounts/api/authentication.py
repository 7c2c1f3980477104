from django.utils.translation import gettext as _
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed, NotAuthenticated
from rest_framework.request import Request

from tongist.accounts.models import Token, User
from tongist.accounts.services import attempts, find_token
from tongist.accounts.services.language import speak_to
from tongist.core.api.throttling import client_address


def account_of(request: Request) -> User:
    """The caller, who must have sent a token or be logged in."""
    if not isinstance(request.user, User):
        raise NotAuthenticated
    return request.user


def viewer_of(request: Request) -> User | None:
    """The caller, or None for an anonymous reader."""
    return request.user if isinstance(request.user, User) else None


class BearerAuthentication(BaseAuthentication):
    """`Authorization: Bearer TOKEN`, in one query and with no write."""

    def authenticate(self, request: Request) -> tuple[User, Token] | None:
        words = request.META.get("HTTP_AUTHORIZATION", "").split()
        if not words:
            return None
        if len(words) != 2 or words[0].lower() != "bearer":
            raise AuthenticationFailed(_("Write the header as `Authorization: Bearer TOKEN`."))
        token = find_token(words[1])
        if token is None:
            attempts.count_wrong_token(client_address(request))
            raise AuthenticationFailed(_("This token is unknown or was revoked. Log in to get another."))
        speak_to(token.user, request._request)
        return token.user, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"
