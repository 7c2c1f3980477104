"""Making a ruling: its kind, its terms, and then a confirmation that shows all that would change."""

from typing import Any, NamedTuple
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.store import history
from tongist.accounts.models import User
from tongist.core.problems import Problem
from tongist.core.wording import Text
from tournaments.admin.disputes.disputes import dispute_for, dispute_url
from tournaments.admin.disputes.ruling_form import RulingForm, kinds_open
from tournaments.admin.kit import staleness
from tournaments.admin.kit.actions import action_page
from tournaments.admin.kit.pages import actor_of, page, posted, room_url, tournament_for
from tournaments.models import Dispute, Role, TableGame
from tournaments.services.base import scopes
from tournaments.services.base.freshness import Scope, Seen, Stale
from tournaments.services.disputes import disputes, rulings
from tournaments.services.disputes.consequences import Consequences
from tournaments.services.disputes.dispute_reading import in_words
from tournaments.services.disputes.rulings import Proposal
from tournaments.services.play.propagation import LaterTables

HEADINGS = {
    LaterTables.STAND: gettext_lazy("Let the started tables stand"),
    LaterTables.REPLAY: gettext_lazy("Void and replay them"),
}


class Option(NamedTuple):
    """One way to confirm a ruling. It has a refusal in place of changes if it cannot be taken."""

    later_tables: str
    heading: Text
    changes: Consequences | None
    refusal: str = ""


def rule_on_dispute(request: HttpRequest, id: UUID) -> HttpResponse:
    dispute = dispute_for(request, id)
    if dispute.status != Dispute.Status.OPEN:
        if unsent := request.POST.get("reason"):
            words = _("Nothing was saved: the dispute has closed. You wrote: {text}")
            messages.warning(request, words.format(text=unsent))
        return redirect(dispute_url(dispute))
    if dispute.game is None:
        return redirect(dispute_url(dispute))
    return _rule(request, disputes.link_of(dispute.game), dispute, dispute_url(dispute))


def rule_on_game(request: HttpRequest, id: UUID, game_id: UUID) -> HttpResponse:
    tournament = tournament_for(request, id, Role.REFEREE)
    link = get_object_or_404(TableGame, table__tournament=tournament, game=game_id)
    link.table.tournament = tournament  # With the head that was read before the game.
    return _rule(request, link, None, f"{room_url(tournament)}?round={link.table.round_id}")


def _rule(request: HttpRequest, link: TableGame, dispute: Dispute | None, back: str) -> HttpResponse:
    referee, tournament = actor_of(request), link.table.tournament
    if not disputes.may_rule(referee, tournament, link.game_id, dispute):
        raise PermissionDenied(_("Only a referee who has no part in this game may rule on it."))
    kinds, kind = kinds_open(link, dispute), request.GET.get("kind", "")
    context: dict[str, Any] = {"tournament": tournament, "link": link, "dispute": dispute, "back": back}
    asking: dict[str, Any] = context | {"title": _("Make a ruling"), "kinds": kinds}
    if kind not in kinds:
        warning = _("That ruling does not fit the game as it now stands.") if kind else ""
        asking |= staleness.refusal_if_stale(request, scopes.table(link.table))
        return page(
            request, "disputes/rule.html", warning=warning, unsent=request.POST.get("reason"), **asking
        )
    data = None if "change" in request.POST else posted(request)
    others = disputes.open_at(link.table).filter(game=link.game_id).select_related("opened_by")
    openers = [
        other.opened_by.name
        for other in others
        if other != dispute
        and kind != "dismiss"
        and disputes.may_rule(referee, tournament, link.game_id, other)
    ]
    form = RulingForm(data, kind, history.state_of(link.game), request.POST.dict(), openers)

    def submit(reason: str, close_disputes: bool = False, **terms: Any) -> HttpResponse | None:
        proposal = Proposal(kind, reason, form.terms(), dispute, close_disputes=close_disputes)
        seen, refusal = staleness.sent_with(request), {}
        if "confirm" in request.POST:
            try:
                choice = request.POST["confirm"] or None
                rulings.rule(referee, link.game, proposal._replace(later_tables=choice, seen=seen))
                return None
            except Stale as stale:
                seen, refusal = stale.now, staleness.refusal(stale)
        options = _options(referee, link, proposal._replace(seen=seen))
        shown = [option.changes for option in options if option.changes]
        previewed = Seen(shown[0].seq, " ".join(changes.digest for changes in shown))
        return page(
            request,
            "disputes/confirm.html",
            title=_("Confirm the ruling"),
            form=form,
            summary=in_words(kind, proposal.terms, form.names),
            options=options,
            may_confirm=len(options) == 1 or rulings.may_choose(referee, link, proposal),
            **(context | refusal | {"seen": previewed}),
        )

    return action_page(
        request,
        submit,
        form,
        template="disputes/rule.html",
        button=_("See what changes"),
        done=_("The ruling is made."),
        scope=Scope(tournament),
        checks_itself=True,
        **asking,
    )


def _options(referee: User, link: TableGame, proposal: Proposal) -> list[Option]:
    standing = rulings.preview(referee, link.game, proposal)
    if not standing.needs_choice:
        return [Option("", _("What changes"), standing)]
    stand = Option(LaterTables.STAND, HEADINGS[LaterTables.STAND], standing)
    replay = Option(LaterTables.REPLAY, HEADINGS[LaterTables.REPLAY], None)
    try:
        changes = rulings.preview(referee, link.game, proposal._replace(later_tables=LaterTables.REPLAY))
    except Problem as problem:
        return [stand, replay._replace(refusal=problem.detail)]
    return [stand, replay._replace(changes=changes)]


urlpatterns = [
    path("dispute/<uuid:id>/rule/", rule_on_dispute, name="dispute_rule"),
    path("tournament/<uuid:id>/game/<uuid:game_id>/rule/", rule_on_game, name="game_rule"),
]
