"""Lets a script on any site read what the API tells a visitor, and nothing else."""

from corsheaders.middleware import CorsMiddleware
from django.conf import settings
from django.http import HttpRequest
from django.http.response import HttpResponseBase


class AnyOrigin(CorsMiddleware):
    def is_enabled(self, request: HttpRequest) -> bool:
        """A browser would let any site read the answer to a plain POST, such as a guess at a password."""
        method = request.method
        if method == "OPTIONS":
            method = request.META.get("HTTP_ACCESS_CONTROL_REQUEST_METHOD")
        return (
            method in settings.CORS_ALLOW_METHODS and _is_a_visitors(request) and super().is_enabled(request)
        )

    def add_response_headers(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        """With or without an `Origin`, since visitors of both kinds may share one answer."""
        if not self.is_enabled(request):
            return response
        from_anywhere = HttpRequest()
        from_anywhere.method, from_anywhere.path_info = request.method, request.path_info
        from_anywhere.META = {**request.META, "HTTP_ORIGIN": "null"}
        return super().add_response_headers(from_anywhere, response)


def _is_a_visitors(request: HttpRequest) -> bool:
    """Browsers refuse `*` with cookies anyway. This also covers a personal answer in their cache."""
    impersonal = {settings.CSRF_COOKIE_NAME, *settings.IMPERSONAL_COOKIES}
    return "HTTP_AUTHORIZATION" not in request.META and request.COOKIES.keys() <= impersonal
