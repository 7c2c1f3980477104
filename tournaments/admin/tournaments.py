from typing import Any
from uuid import UUID

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path, reverse

from tournaments import access
from tournaments.admin.forms import EnterForm, SettingsForm
from tournaments.admin.pages import actor_of, form_page, page, posted
from tournaments.models import Tournament
from tournaments.services import entries, progress, reading, setup


def room_url(tournament: Tournament) -> str:
    return reverse("admin:tournaments_tournament_change", args=[tournament.id])


@admin.register(Tournament)
class TournamentAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ["name", "status", "created_at"]
    list_filter = ["status"]
    search_fields = ["name"]
    actions = None

    def get_queryset(self, request: HttpRequest) -> QuerySet[Tournament]:
        return access.run_by(actor_of(request))

    def has_view_permission(self, request: HttpRequest, obj: Tournament | None = None) -> bool:
        return True

    def has_add_permission(self, request: HttpRequest) -> bool:
        return True

    def has_delete_permission(self, request: HttpRequest, obj: Tournament | None = None) -> bool:
        return False

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("<uuid:id>/settings/", view(self.settings_view), name="tournament_settings"),
            path("<uuid:id>/enter/", view(self.enter_view), name="tournament_enter"),
            path("<uuid:id>/remove/<uuid:entry_id>/", view(self.remove_view), name="tournament_remove"),
            path("<uuid:id>/start/", view(self.start_view), name="tournament_start"),
            *super().get_urls(),
        ]

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        form = SettingsForm(posted(request))

        def create(cleaned: dict[str, Any]) -> str:
            return room_url(setup.create_tournament(actor_of(request), **form.settings()))

        return form_page(request, form, create, form.fieldsets, title="New tournament", button="Create")

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        tournament = self.get_object(request, object_id)
        if tournament is None:
            raise Http404
        return page(
            request,
            "room.html",
            title=tournament.name,
            tournament=tournament,
            entries=tournament.entries.select_related("player"),
            tables=reading.tables_of(tournament),
            standings=reading.standings_of(tournament),
        )

    def settings_view(self, request: HttpRequest, id: UUID) -> HttpResponse:
        tournament = get_object_or_404(self.get_queryset(request), id=id)
        form = SettingsForm(posted(request), tournament)

        def change(cleaned: dict[str, Any]) -> str:
            return room_url(setup.change_tournament(actor_of(request), tournament, **form.settings()))

        return form_page(
            request, form, change, form.fieldsets, title="Settings", button="Save", tournament=tournament
        )

    def enter_view(self, request: HttpRequest, id: UUID) -> HttpResponse:
        tournament = get_object_or_404(self.get_queryset(request), id=id)

        def enter(cleaned: dict[str, Any]) -> str:
            entries.enter(actor_of(request), tournament, list(cleaned["players"]), cleaned["seed"])
            return room_url(tournament)

        form = EnterForm(posted(request))
        return form_page(request, form, enter, title="Enter players", button="Enter", tournament=tournament)

    def remove_view(self, request: HttpRequest, id: UUID, entry_id: UUID) -> HttpResponse:
        tournament = get_object_or_404(self.get_queryset(request), id=id)
        entry = get_object_or_404(tournament.entries, id=entry_id)

        def remove(cleaned: dict[str, Any]) -> str:
            entries.remove(actor_of(request), entry)
            return room_url(tournament)

        form = forms.Form(posted(request))
        return form_page(
            request, form, remove, title=f"Remove {entry}?", button="Remove", tournament=tournament
        )

    def start_view(self, request: HttpRequest, id: UUID) -> HttpResponse:
        tournament = get_object_or_404(self.get_queryset(request), id=id)
        return form_page(
            request,
            forms.Form(posted(request)),
            lambda cleaned: room_url(progress.start(actor_of(request), tournament)),
            title="Start the tournament?",
            warning="The first round is seated at once. Entries and settings are then fixed.",
            button="Start",
            tournament=tournament,
        )
