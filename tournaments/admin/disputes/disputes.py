"""The queue of disputes, and one dispute's page."""

from functools import partial
from uuid import UUID

from django import forms
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from tongist.accounts.services import find_accounts
from tournaments import access
from tournaments.admin.disputes.ruling_form import kinds_open
from tournaments.admin.kit.actions import action_page
from tournaments.admin.kit.fields import words_field
from tournaments.admin.kit.pages import actor_of, page, paged
from tournaments.models import Dispute, Role
from tournaments.services.base import scopes
from tournaments.services.disputes import disputes, result_disputes
from tournaments.services.disputes.dispute_reading import in_full, listed, outcome_of


def dispute_for(request: HttpRequest, id: UUID) -> Dispute:
    """404 for all but the league's staff and the referee who was named for it."""
    return get_object_or_404(in_full(disputes.queue_of(actor_of(request))), id=id)


def dispute_url(dispute: Dispute) -> str:
    return reverse("admin:dispute", args=[dispute.id])


def queue(request: HttpRequest) -> HttpResponse:
    rows = paged(request, listed(disputes.queue_of(actor_of(request))))
    return page(request, "disputes/queue.html", title=_("Disputes"), rows=rows)


def talk(request: HttpRequest, id: UUID) -> HttpResponse:
    actor, dispute = actor_of(request), dispute_for(request, id)
    tournament, seated = dispute.table.tournament, disputes.is_player(actor, dispute)
    may_rule = disputes.may_answer(actor, tournament, dispute)
    if request.method == "POST" and not (may_rule or seated):
        raise PermissionDenied(_("Only the table's players and a referee may comment."))
    is_open, link = dispute.status == Dispute.Status.OPEN, dispute.game and disputes.link_of(dispute.game)
    return action_page(
        request,
        partial(disputes.comment, actor, dispute),
        {"text": words_field(pgettext("noun", "Comment"), _("The table's players read it."))},
        dispute_url(dispute),
        template="disputes/dispute.html",
        scope=scopes.dispute(dispute),
        title=str(dispute),
        tournament=tournament,
        dispute=dispute,
        outcome=outcome_of(dispute),
        link=link,
        kinds=kinds_open(link, dispute) if link and is_open and may_rule else {},
        may_settle=not link and is_open and may_rule,
        seated=seated,
        may_comment=is_open and (may_rule or seated),
    )


def dismiss(request: HttpRequest, id: UUID) -> HttpResponse:
    dispute = dispute_for(request, id)
    if not access.has_role(actor_of(request), dispute.table.tournament.league_id, Role.REFEREE):
        raise PermissionDenied(_("Only a referee or an organiser of this league may do that."))
    return action_page(
        request,
        partial(result_disputes.dismiss, actor_of(request), dispute),
        {"reason": words_field(_("Reason"), _("The table's players read it."))},
        dispute_url(dispute),
        title=_("Dismiss the dispute"),
        intro=_("The result stays as it is."),
        button=_("Dismiss the dispute"),
        scope=scopes.dispute(dispute),
        tournament=dispute.table.tournament,
    )


def name_referee(request: HttpRequest, id: UUID) -> HttpResponse:
    dispute = dispute_for(request, id)
    if not access.has_role(actor_of(request), dispute.table.tournament.league_id, Role.ORGANISER):
        raise PermissionDenied(_("Only an organiser of this league may name a referee."))

    def name(referee: str) -> None:
        disputes.name_referee(actor_of(request), dispute, find_accounts([referee], "referee")[0])

    return action_page(
        request,
        name,
        {
            "referee": forms.CharField(
                label=_("Username"), help_text=_("Anyone who does not sit in this game.")
            )
        },
        dispute_url(dispute),
        title=_("Name a referee"),
        intro=_(
            "They log in here, and can replay this game and rule on this dispute. They get no other role."
        ),
        button=_("Name the referee"),
        scope=scopes.dispute(dispute),
        tournament=dispute.table.tournament,
    )


urlpatterns = [
    path("dispute/", queue, name="disputes"),
    path("dispute/<uuid:id>/", talk, name="dispute"),
    path("dispute/<uuid:id>/dismiss/", dismiss, name="dispute_dismiss"),
    path("dispute/<uuid:id>/referee/", name_referee, name="dispute_name_referee"),
]
