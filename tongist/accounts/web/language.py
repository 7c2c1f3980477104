"""An account's own language comes before the browser's."""

from django.http import HttpRequest, HttpResponse

from tongist.accounts.services.language import speak_to
from tongist.core.http.content_policy import Handler


def use_accounts_language(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        # A token's request reads no session: its language is set once the token is found.
        has_token = "HTTP_AUTHORIZATION" in request.META and request.path_info.startswith("/api/")
        # Nor does a file that is the same for everyone, which browsers could then not keep.
        if not has_token and not request.path_info.endswith((".css", ".js")):
            speak_to(request.user, request)
        return get_response(request)

    return middleware
