"""Logging in returns to the page that asked for it."""

from urllib.parse import parse_qs, urlsplit

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme, urlencode

from tongist.core.http.content_policy import Handler

# These hand on the page that they were asked to return to.
WAYS_IN = {
    f"accounts:{name}"
    for name in (
        "home",
        "login",
        "logout",
        "sign_up",
        "reset_password",
        "welcome",
        "sso_start",
        "sso_callback",
    )
}


def own_path(address: str) -> str:
    """The address if it is a path on this site, and otherwise nothing."""
    return address if address.startswith("/") and url_has_allowed_host_and_scheme(address, None) else ""


def page_to_return_to(request: HttpRequest) -> str:
    """Never a link's key, which would then lie in logs and in the browser's history under another name."""
    if "key" in request.GET or (request.resolver_match and request.resolver_match.view_name in WAYS_IN):
        return own_path(request.GET.get("next", ""))
    return own_path(request.get_full_path())


def return_to_the_form(get_response: Handler) -> Handler:
    """A button that is pressed after its session has ended posts to an address that may have no page."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if response.status_code == 302 and request.method == "POST":
            target, referrer = urlsplit(response["Location"]), request.headers.get("Referer", "")
            if (
                target.path in (reverse("accounts:login"), reverse("admin:login"))
                and parse_qs(target.query).get("next") == [request.get_full_path()]
                and url_has_allowed_host_and_scheme(referrer, request.get_host())
                and (page := own_path(urlsplit(referrer)._replace(scheme="", netloc="").geturl()))
            ):
                response["Location"] = f"{target.path}?{urlencode({'next': page})}"
        return response

    return middleware
