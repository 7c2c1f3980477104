"""Logging in through the OpenID Connect provider, and linking an account to it."""

from collections.abc import Callable
from functools import wraps
from typing import cast

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.encoding import iri_to_uri
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_GET

from tongist.accounts.models import User, digest_of
from tongist.accounts.services import attempts, identities, provider
from tongist.accounts.services.guards import require_password
from tongist.accounts.services.language import browsers_language, speak_to
from tongist.accounts.services.provider import Person
from tongist.accounts.web import visits
from tongist.accounts.web.forms import PasswordForm
from tongist.accounts.web.login_guard import guard_login, has_just_logged_in, keeps_its_key
from tongist.accounts.web.returning import own_path
from tongist.accounts.web.views import landing_page
from tongist.accounts.web.visits import Visit
from tongist.core.api.throttling import client_address
from tongist.core.http.pages import form_page, refusals_on
from tongist.core.problems import Problem


def needs_provider(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def checked(request: HttpRequest) -> HttpResponse:
        if not settings.OIDC:
            raise Http404
        return view(request)

    return checked


@needs_provider
@never_cache
@require_GET
def start(request: HttpRequest) -> HttpResponse:
    """A link can only begin a log-in. Linking is begun by a form, and comes here with its `state`."""
    if "state" not in request.GET:
        wanted = iri_to_uri(own_path(request.GET.get("next", "")))
        visit = Visit("log in", wanted if len(wanted) <= visits.LONGEST_NEXT else "")
    elif found := visits.find(request, request.GET["state"]):
        visit = found
    else:
        return _failed(request, provider.stale(), None)
    try:
        address = provider.address_to_visit(_callback(request), visit.secrets)
    except Problem as problem:
        return _failed(request, problem, visit)
    return visits.remember(request, redirect(address), visit)


@needs_provider
@never_cache
@require_GET
@keeps_its_key
@guard_login
def callback(request: HttpRequest) -> HttpResponse:
    visit, code = visits.find(request, request.GET.get("state", "")), request.GET.get("code")
    try:
        if error := request.GET.get("error"):  # Not every provider sends the state with one.
            raise provider.refusal(error)
        if not (visit and code):
            raise provider.stale()
        person = provider.person_for(code, _callback(request), visit.secrets)
        finish = {"log in": _log_in, "link": _link, "invitation": _take_up}[visit.purpose]
        response: HttpResponse = redirect(finish(request, visit, person))
    except Problem as problem:
        response = _failed(request, problem, visit)
    if visit:
        visits.forget(response, visit)
    return response


def _log_in(request: HttpRequest, visit: Visit, person: Person) -> str:
    if user := identities.account_of(person):
        login(request, user)
    elif request.user.is_authenticated:
        detail = _(
            "No account here is linked to that log-in, and you are logged in as {name}. Link it under Your "
            "details or, to make a new account, log out first."
        )
        raise Problem(409, "not_linked", detail.format(name=request.user))
    else:
        attempts.count_sign_up(client_address(request))
        user = identities.sign_up(person, browsers_language(request))
        login(request, user)
        welcome = _(
            "You have a new account, with the username {name}. If you had one here already, erase this one, "
            "log in to that, and link it under Your details."
        )
        messages.success(request, welcome.format(name=user))
    return visit.next or landing_page(user)


def _link(request: HttpRequest, visit: Visit, person: Person) -> str:
    user = request.user
    if not isinstance(user, User) or (str(user.id), _session(request)) != (visit.account, visit.proof):
        detail = _("The log-in that asked for this link has ended, so nothing was linked. Start again.")
        raise Problem(409, "log_in_ended", detail)
    identities.link(user, person)
    messages.success(request, _("You can now log in with {provider}.").format(provider=provider.name()))
    return reverse("accounts:single_log_in")


def _take_up(request: HttpRequest, visit: Visit, person: Person) -> str:
    user = identities.account_of(person)
    if user is None or str(user.id) != visit.account:  # Otherwise another tab was first.
        user = identities.take_up(visit.proof, person)
    login(request, user)
    speak_to(user, request)
    messages.success(request, _("You can now log in with {provider}.").format(provider=provider.name()))
    return landing_page(user)


def _failed(request: HttpRequest, problem: Problem, visit: Visit | None) -> HttpResponse:
    context = {"problem": problem, "purpose": visit and visit.purpose, "next": visit.next if visit else ""}
    return render(request, "accounts/provider_failed.html", context, status=problem.status)


def _callback(request: HttpRequest) -> str:
    """At the name by which this browser knows the server, since its cookie goes to no other."""
    return request.build_absolute_uri(reverse("accounts:sso_callback"))


def _session(request: HttpRequest) -> str:
    return digest_of(request.session.session_key or "")


@needs_provider
@never_cache
@sensitive_post_parameters()
@login_required
@form_page
def manage(request: HttpRequest) -> HttpResponse:
    """An open browser is not enough to change the ways into an account."""
    user, action = cast(User, request.user), request.POST.get("action")
    asks = user.has_password and not has_just_logged_in(request)
    form = (PasswordForm if asks else forms.Form)(request.POST if action in ("link", "unlink") else None)
    if form.is_valid():
        with refusals_on(form):
            if asks:
                require_password(user, form.cleaned_data["password"])
            if action == "unlink":
                identities.unlink(user)
                messages.success(request, _("It is unlinked. Log in with your password from now on."))
                return redirect(request.path)
            if user.identity or identities.obstacle(user):  # The page says so.
                return redirect(request.path)
            return visits.set_out(request, Visit("link", account=str(user.id), proof=_session(request)))
    context = {"form": form, "identity": user.identity, "obstacle": identities.obstacle(user)}
    return render(request, "accounts/single_log_in.html", context)
