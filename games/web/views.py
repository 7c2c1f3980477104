from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from games import access
from games.store.writer import NoSuchGame
from tongist.accounts.models import User


@ensure_csrf_cookie
@never_cache
@require_safe
def table(request: HttpRequest, id: UUID) -> HttpResponse:
    return _game_page(request, id, "games/table.html")


@never_cache
@require_safe
def replay(request: HttpRequest, id: UUID) -> HttpResponse:
    return _game_page(request, id, "games/replay.html")


def _game_page(request: HttpRequest, id: UUID, template: str) -> HttpResponse:
    """The page holds no cards. Its script asks the API, which decides what is open."""
    viewer = request.user if isinstance(request.user, User) else None
    try:
        game = access.watched_game(viewer, id)
    except NoSuchGame:
        raise Http404 from None
    accounts = [seat.player for seat in game.seats.select_related("player")]
    context = {"accounts": accounts, "players": [one.name for one in accounts], "seated": viewer in accounts}
    return render(request, template, {"game": game, **context})
