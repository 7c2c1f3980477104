"""Games in the admin: read-only, and told in words from filtered events, never shown from their rows."""

from typing import Any, cast

from django.contrib import admin
from django.contrib.admin.views.main import ChangeList
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy, pgettext, pgettext_lazy

from games import access
from games.engine import views
from games.models import Game
from games.services import reading
from games.store import history
from tongist.accounts.models import User
from tongist.core import wording


class GameList(ChangeList):
    """Gives each game on the page its league's `zone`."""

    def get_results(self, request: HttpRequest) -> None:
        super().get_results(request)
        zones = access.zones_of(self.result_list)
        for game in self.result_list:
            game.zone = zones[game.id]


@admin.register(Game)
class GameAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ["name", "players", "status", "round", "created", "ended", "replay"]
    list_filter = ["status"]
    search_fields = ["seats__player__username", "seats__player__display_name"]
    search_help_text = gettext_lazy("Search by a player's name.")
    ordering = ["-created_at"]
    actions = None

    @admin.display(description=gettext_lazy("game"))
    def name(self, game: Game) -> str:
        return str(game)

    @admin.display(description=gettext_lazy("players"))
    def players(self, game: Game) -> str:
        return ", ".join(seat.player.name for seat in game.seats.all())

    @admin.display(description=pgettext_lazy("game", "created"), ordering="created_at")
    def created(self, game: Any) -> str:
        return wording.when(game.created_at, game.zone)

    @admin.display(description=pgettext_lazy("game", "ended"), ordering="ended_at")
    def ended(self, game: Any) -> str | None:
        return wording.when(game.ended_at, game.zone) if game.ended_at else None

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[ChangeList]:
        return GameList

    @admin.display(description=pgettext_lazy("recording", "Replay"))
    def replay(self, game: Game) -> str:
        return format_html(
            '<a href="{}">{}</a>', reverse("games:replay", args=[game.id]), pgettext("recording", "Replay")
        )

    def get_queryset(self, request: HttpRequest) -> QuerySet[Game]:
        return access.staffed_games(cast(User, request.user)).prefetch_related("seats__player")

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Django allows a filter on any column, and `?secret__startswith=` would spell out the secret."""
        return lookup == "status__exact"

    def has_view_permission(self, request: HttpRequest, obj: Game | None = None) -> bool:
        return True

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Game | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Game | None = None) -> bool:
        return False

    def history_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        """Django's would list changes made in the admin, and there are never any."""
        raise Http404

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        game = self.get_object(request, object_id)
        if game is None:
            raise Http404
        context = {
            **self.admin_site.each_context(request),
            "opts": self.opts,
            "title": str(game),
            "game": game,
            "zone": access.zones_of([game])[game.id],
        }
        try:
            state = history.state_of(game)
            context |= {
                "set_aside": access.why_set_aside([game.id]).get(game.id),
                "view": views.view_of(state, None, reading.names_of(state)),
                "story": reading.story_of(game),
            }
        except history.DamagedGame as damage:
            context["damage"] = damage.detail
        return TemplateResponse(request, "admin/games/game/story.html", context)
