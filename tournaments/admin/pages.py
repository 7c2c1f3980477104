"""What the admin's pages share: look-ups for a role, and a form whose work is done by a service."""

from collections.abc import Callable, Sequence
from hashlib import sha256
from typing import Any, cast
from uuid import UUID, uuid4

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.helpers import AdminForm
from django.core.exceptions import PermissionDenied
from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone

from tongist.accounts.models import User
from tongist.core import submissions
from tongist.core.problems import Invalid, Problem
from tournaments import access
from tournaments.models import League, Role, Tournament

Fieldsets = Sequence[tuple[str | None, dict[str, Any]]]

PAGE_SIZE = 50
SENT_ALREADY = "This form was sent already, so it was not sent again. Check that it took effect."


def actor_of(request: HttpRequest) -> User:
    return cast(User, request.user)


def posted(request: HttpRequest) -> Any:
    return request.POST if request.method == "POST" else None


def uploaded(request: HttpRequest) -> Any:
    return request.FILES if request.method == "POST" else None


def league_for(request: HttpRequest, id: UUID, role: Role = Role.AUDITOR) -> League:
    """404 for a league that the reader is not on the staff of, and 403 for too low a role."""
    league = get_object_or_404(access.leagues_staffed_by(actor_of(request)), id=id)
    _require(request, league, role)
    return league


def tournament_for(request: HttpRequest, id: UUID, role: Role = Role.AUDITOR) -> Tournament:
    """Refuses as `league_for` does."""
    tournaments = access.tournaments_staffed_by(actor_of(request))
    tournament = get_object_or_404(tournaments.select_related("league", "division__season"), id=id)
    _require(request, tournament.league, role)
    return tournament


def league_url(league: League) -> str:
    return reverse("admin:league", args=[league.id])


def room_url(tournament: Tournament, tab: str = "") -> str:
    if tab:
        return reverse(f"admin:tournament_{tab}", args=[tournament.id])
    return reverse("admin:tournaments_tournament_change", args=[tournament.id])


def return_url(request: HttpRequest, tournament: Tournament, tab: str, row: UUID) -> str:
    """Where an action leads back to: its row, on the page of the list that its link passed on."""
    query = request.GET.urlencode()
    return f"{room_url(tournament, tab)}{'?' if query else ''}{query}#row-{row}"


def paged(request: HttpRequest, rows: Any) -> Page[Any]:
    """Include pager.html with this as `rows` to link to the other pages."""
    return Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))


def page(request: HttpRequest, template: str, **context: Any) -> HttpResponse:
    """Times are shown in the zone of the context's `league`, or of its `tournament`'s."""
    if tournament := context.get("tournament"):
        context["league"] = tournament.league
    if league := context.get("league"):
        role = league.staff.filter(account=actor_of(request)).values_list("role", flat=True).first()
        context["may"] = {
            "audit": role is not None,
            "own": role == Role.OWNER,
            "organise": role in Role.ORGANISER.and_above,
            "referee": role in Role.REFEREE.and_above,
        }
    with timezone.override(league.zone if league else None):
        return render(request, f"admin/tournaments/{template}", admin.site.each_context(request) | context)


def form_page(
    request: HttpRequest,
    form: forms.Form,
    submit: Callable[[dict[str, Any]], str | HttpResponse],
    fieldsets: Fieldsets | None = None,
    *,
    template: str = "form.html",
    done: str = "",
    **context: Any,
) -> HttpResponse:
    """`submit` does the work, and returns the next address or a page. Its refusal is shown on the form.

    `done` is said on the next page. The context takes `title`, `button`, and optionally `intro`, `warning`,
    `danger` (a red button) and `back` (where leaving the form leads).
    """
    if form.is_valid():
        try:
            return _submit_once(request, lambda: submit(form.cleaned_data), done, context.get("back"))
        except Invalid as invalid:
            names = (invalid.field, invalid.field.rpartition(".")[2])
            form.add_error(next((name for name in names if name in form.fields), None), invalid.reason)
        except Problem as problem:
            form.add_error(None, problem.detail)
    layout: Any = fieldsets or [(None, {"fields": [field.name for field in form.visible_fields()]})]
    return page(request, template, form=form, layout=AdminForm(cast(Any, form), layout, {}), **context)


def _submit_once(
    request: HttpRequest, submit: Callable[[], str | HttpResponse], done: str, back: str | None
) -> HttpResponse:
    """A double click sends the same page twice. Each showing of a page has a CSRF token of its own."""
    token = request.POST.get("csrfmiddlewaretoken") or uuid4()
    sent = f"{token} {request.user.pk} {request.get_full_path()} {request.POST.urlencode()}"
    key = sha256(sent.encode()).hexdigest()
    if first := submissions.claim(key):
        if not first.led_to:  # It is still at work, or its process died.
            messages.warning(request, SENT_ALREADY)
        return redirect(first.led_to or back or reverse("admin:index"))
    try:
        outcome = submit()
    except Problem:
        # Only a refusal is sure to have changed nothing. A lost connection may have committed.
        submissions.release(key)
        raise
    if not isinstance(outcome, str):
        submissions.release(key)
        return outcome
    submissions.finish(key, outcome)
    if done:
        messages.success(request, done)
    return redirect(outcome)


def _require(request: HttpRequest, league: League, role: Role) -> None:
    try:
        access.require(actor_of(request), league.id, role)
    except Problem as problem:
        raise PermissionDenied(problem.detail) from None
