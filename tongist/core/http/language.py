"""The language of a request, before its account is known, and the catalogue that scripts read."""

from django.http import Http404, HttpRequest, HttpResponse
from django.utils import translation
from django.utils.cache import patch_vary_headers
from django.views.decorators.http import require_safe
from django.views.i18n import JavaScriptCatalog

from tongist.core import languages
from tongist.core.http.content_policy import Handler

CATALOGUE_SECONDS = 600
_HEADER = "HTTP_" + languages.HEADER.upper().replace("-", "_")


def use_browsers_language(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        is_page = not request.path_info.startswith("/api/")
        if is_page:
            accepted = request.META.get("HTTP_ACCEPT_LANGUAGE", "")
            languages.activate(pinned(request) or languages.of_browser(accepted))
        elif _HEADER in request.META:
            languages.activate(request.META[_HEADER])
        try:
            response = get_response(request)
        finally:
            translation.deactivate()  # The thread serves someone else next.
        if is_page and response.get("Content-Type", "").startswith("text/html"):
            patch_vary_headers(response, ["Accept-Language"])
        return response

    return middleware


def pinned(request: HttpRequest) -> str | None:
    """What the request itself asks for, which comes before its account's language."""
    if request.path_info.startswith("/api/"):
        return languages.named(request.META[_HEADER]) if _HEADER in request.META else None
    return languages.named(request.GET.get("language", ""))


@require_safe
def catalogue(request: HttpRequest, code: str) -> HttpResponse:
    if code not in dict(languages.choices()):
        raise Http404
    with languages.override(code):
        response = JavaScriptCatalog.as_view()(request)
    assert isinstance(response, HttpResponse)
    response["Cache-Control"] = f"max-age={CATALOGUE_SECONDS}"
    return response
