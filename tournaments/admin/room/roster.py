"""Importing a roster, handing out invitations, and downloads."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from tongist.accounts.services import mail_is_set_up
from tongist.core.limits.uploads import is_over_the_limit
from tournaments.admin.kit import staleness
from tournaments.admin.kit.actions import action_page
from tournaments.admin.kit.pages import actor_of, page, paged, posted, room_url, tournament_for, uploaded
from tournaments.admin.room.roster_form import RosterForm, Sent, controls
from tournaments.models import Role, Tournament
from tournaments.roster.values import TOO_MANY_BYTES
from tournaments.services.base import scopes
from tournaments.services.base.freshness import Stale
from tournaments.services.entries import invitations, roster
from tournaments.services.reports import exports


def import_roster(request: HttpRequest, id: UUID) -> HttpResponse:
    tournament = tournament_for(request, id, Role.ORGANISER)
    if is_over_the_limit(request):
        messages.error(request, str(TOO_MANY_BYTES))
        return redirect(request.path)

    def submit(sent: Sent) -> str | HttpResponse:
        if not sent.confirmed:
            return _preview(request, tournament, sent)
        try:
            return _save(request, tournament, sent)
        except Stale as stale:
            return _preview(request, tournament, sent, **staleness.refusal(stale))
        except roster.RosterRefused:
            return _preview(request, tournament, sent)

    return action_page(
        request,
        submit,
        RosterForm(posted(request), uploaded(request)),
        then=str,
        template="roster_import.html",
        title=_("Import a roster"),
        button=_("Preview"),
        scope=scopes.entering(tournament),
        checks_itself=True,
        tournament=tournament,
    )


def _preview(request: HttpRequest, tournament: Tournament, sent: Sent, **context: Any) -> HttpResponse:
    try:
        plan = roster.preview_roster(actor_of(request), tournament, sent.data, sent.choices)
    except roster.RosterRefused as refused:
        if refused.layout is None:
            raise
        plan = roster.Plan([], [], list(refused.faults), len(refused.faults), {}, refused.layout, [])
        context["unreadable"] = True
    scope = scopes.entering(tournament)._replace(facts=lambda: plan.facts)
    context.setdefault("seen", staleness.drawn_at(scope))
    context |= {"tournament": tournament, "plan": plan, **controls(sent, plan, tournament.teams)}
    return page(request, "roster_preview.html", title=_("Check the roster"), **context)


def _save(request: HttpRequest, tournament: Tournament, sent: Sent) -> str:
    seen = staleness.sent_with(request)
    plan = roster.import_roster(actor_of(request), tournament, sent.data, seen, sent.choices)
    messages.success(request, _("The roster is imported.") + f" {plan.summary}")
    return room_url(tournament, "invitations" if plan.new_accounts or plan.new_addresses else "")


def invite(request: HttpRequest, id: UUID) -> HttpResponseBase:
    """Links are only given for a POST, since giving them renews them and is journalled."""
    tournament = tournament_for(request, id, Role.ORGANISER)
    kind = request.POST.get("kind")
    if kind in exports.KINDS:
        return invitations.download_links(actor_of(request), tournament, kind)
    response = page(
        request,
        "roster_invitations.html",
        title=_("Invitations"),
        tournament=tournament,
        rows=paged(request, invitations.unclaimed(tournament, actor_of(request))),
        links=invitations.export_links(actor_of(request), tournament) if kind == "page" else None,
        mailed=mail_is_set_up(),
        weeks=invitations.LIFETIME.days // 7,
    )
    response["Cache-Control"] = "no-store"
    return response


@require_safe
def export(request: HttpRequest, id: UUID, what: str, kind: str) -> HttpResponseBase:
    if what not in exports.SHEETS or kind not in exports.KINDS:
        raise Http404
    return exports.download(tournament_for(request, id), what, kind, actor_of(request))


urlpatterns = [
    path("tournament/<uuid:id>/import/", import_roster, name="tournament_import"),
    path("tournament/<uuid:id>/invitations/", invite, name="tournament_invitations"),
    path("tournament/<uuid:id>/export/<slug:what>.<slug:kind>", export, name="tournament_export"),
]
