"""A league's logo and colour, each at an address that changes when it does."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.cache import add_never_cache_headers, patch_cache_control
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from tournaments import access
from tournaments.models import LeagueLogo
from tournaments.services.leagues import colours
from tournaments.web.visiting import reader_of

DAY_SECONDS = 24 * 60 * 60


@require_safe
def logo(request: HttpRequest, id: UUID, digest: str) -> HttpResponse:
    """No shared cache may keep it, since the league may become private."""
    visible = access.visible_leagues(reader_of(request)).filter(id=id, logo_digest=digest)
    found = get_object_or_404(LeagueLogo.objects.select_related("league"), league__in=visible)
    response = HttpResponse(bytes(found.png), "image/png")
    if found.league.is_public:
        patch_cache_control(response, private=True, max_age=365 * DAY_SECONDS, immutable=True)
    else:
        add_never_cache_headers(response)
    return response


@require_safe
@cache_control(public=True, max_age=DAY_SECONDS)
def colour(request: HttpRequest, digits: str) -> HttpResponse:
    """It names no league, so it needs no query and can give nothing away."""
    variables = "".join(f" {name}: {shade};" for name, shade in colours.shades(f"#{digits}").items())
    return HttpResponse(f":root:root {{{variables} }}\n", "text/css")
