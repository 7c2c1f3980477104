"""Pages load only this site's own files, and run no inline script or style. Only embeds may be framed."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

# The API docs draw their icons from data: addresses.
POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
# Any site may frame what is under this address, so nothing there may have a form or know its reader.
EMBEDS = "/embed/"
EMBEDS_POLICY = POLICY.replace("form-action 'self'; frame-ancestors 'none'", "form-action 'none'")

Handler = Callable[[HttpRequest], HttpResponse]


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        is_embed = request.path_info.startswith(EMBEDS)
        if is_embed:
            del response["X-Frame-Options"]
        if response.get("Content-Type", "").startswith("text/html"):
            response.setdefault("Content-Security-Policy", EMBEDS_POLICY if is_embed else POLICY)
        return response

    return middleware
