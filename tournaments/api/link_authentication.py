"""A private link's key, sent as a token is."""

from django.http import HttpRequest
from django.utils.translation import gettext_lazy
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from tongist.accounts.api.authentication import BearerAuthentication
from tongist.accounts.models import User
from tongist.accounts.services import attempts
from tongist.core.api.throttling import client_address
from tongist.core.problems import Problem
from tournaments.link_reach import reaches
from tournaments.services.entries import private_links

OUT_OF_REACH = gettext_lazy("A private link works only for its own entry and tables, in its own tournament.")


def key_sent_with(request: HttpRequest) -> str:
    match request.META.get("HTTP_AUTHORIZATION", "").split():
        case [scheme, key] if scheme.lower() == "bearer" and key.startswith(private_links.PREFIX):
            return str(key)
    return ""


class LinkAuthentication(BearerAuthentication):
    def authenticate(self, request: Request) -> tuple[User, None]:  # type: ignore[override]
        link = private_links.find(key_sent_with(request))
        if link is None:
            attempts.count_wrong_token(client_address(request))
            raise AuthenticationFailed(private_links.DEAD)
        if not reaches(link, request):
            raise Problem(403, "out_of_reach", OUT_OF_REACH)
        return link.holder(), None
