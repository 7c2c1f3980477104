"""Django's handler for play with a token, which needs none of the middleware for cookies, forms and files."""

from functools import lru_cache

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.http import HttpRequest
from django.urls import ResolverMatch, get_resolver

# None of these changes the answer to such a request. Any other middleware in the settings still runs.
FOR_BROWSERS = {
    "tongist.monitoring.middleware.answer_probes",
    "tongist.core.http.request_checks.explain_wrong_methods",
    "tongist.core.http.any_origin.AnyOrigin",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "tongist.core.http.once.send_forms_once",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "tongist.accounts.web.returning.return_to_the_form",
    "tournaments.web.private_links.use_private_link",
    "tongist.accounts.web.language.use_accounts_language",
    "tongist.accounts.web.zone.use_readers_zone",
}
KEPT_ADDRESSES = 8192


class TokenHandler(WSGIHandler):
    def load_middleware(self, is_async: bool = False) -> None:
        """Django's own reads the list straight from the settings."""
        every = settings.MIDDLEWARE
        settings.MIDDLEWARE = [name for name in every if name not in FOR_BROWSERS]
        try:
            super().load_middleware(is_async)
        finally:
            settings.MIDDLEWARE = every

    def resolve_request(self, request: HttpRequest) -> ResolverMatch:
        if hasattr(request, "urlconf"):
            return super().resolve_request(request)
        request.resolver_match = _resolve(request.path_info)
        return request.resolver_match


@lru_cache(maxsize=KEPT_ADDRESSES)
def _resolve(path: str) -> ResolverMatch:
    """A game's address comes again and again. One that matches nothing raises, and so is not kept."""
    match = get_resolver().resolve(path)
    match.tried = None  # Most of its memory, and only for a page that DEBUG shows.
    return match
