"""Choosing a password, with a link or with the old one."""

from typing import Any, cast

from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from tongist.accounts.models import User
from tongist.accounts.services import attempts, identities, links, passwords
from tongist.accounts.services.language import note_browsers_language, speak_to
from tongist.accounts.web import visits
from tongist.accounts.web.forms import ChangePasswordForm, FirstPasswordForm, NewPasswordForm
from tongist.accounts.web.login_guard import guard_login, has_just_logged_in, keeps_its_key
from tongist.accounts.web.views import landing_page
from tongist.core.api.throttling import client_address
from tongist.core.http.pages import form_page, posted, refusals_on


@never_cache
@sensitive_post_parameters()
@form_page
@keeps_its_key
@guard_login
def welcome(request: HttpRequest) -> HttpResponse:
    """Where a login link leads."""
    key = request.GET.get("key", "").strip()
    link = links.find_link(key)
    if link is None:
        attempts.count_wrong_token(client_address(request))
        return render(request, "accounts/link_spent.html", status=410)
    user = link.user
    speak_to(user, request)
    may_take_up = identities.may_take_up(link)
    if may_take_up and "provider" in request.POST:
        return visits.set_out(request, visits.Visit("invitation", account=str(user.id), proof=link.digest))
    form = NewPasswordForm(user, posted(request), initial={"keep_tokens": links.kept_by_default(link)})
    is_reset = user.has_password or "keep_tokens" in form.fields or bool(form.identity)
    if form.is_valid():
        with refusals_on(form):
            note_browsers_language(request, user)  # For the mail that the new password brings.
            kept = form.cleaned_data.get("keep_tokens", [])
            password = form.cleaned_data["new_password1"]
            if not links.redeem_login_link(key, user, password, kept, form.keeps_single_log_in):
                return render(request, "accounts/link_spent.html", status=410)
            login(request, user)
            if is_reset:
                _say_what_ended(request, form)
            return redirect(landing_page(user))
    context = {"form": form, "holder": user, "is_reset": is_reset, "may_take_up": may_take_up}
    return render(request, "accounts/welcome.html", context)


@never_cache
@sensitive_post_parameters()
@login_required
@form_page
@guard_login
def change(
    request: HttpRequest,
    template: str = "accounts/change_password.html",
    then: str = "accounts:home",
    context: dict[str, Any] | None = None,
) -> HttpResponse:
    """The admin shows it too, in its own frame."""
    user = cast(User, request.user)
    if not user.has_password and user.identity:
        return _choose_first(request, user)
    form = ChangePasswordForm(user, posted(request))
    if form.is_valid():
        with refusals_on(form):
            given, kept = form.cleaned_data, form.cleaned_data.get("keep_tokens", [])
            passwords.change_password(
                user, given["old_password"], given["new_password1"], kept, form.keeps_single_log_in
            )
            update_session_auth_hash(request, user)
            _say_what_ended(request, form)
            return redirect(then)
    return render(request, template, {**(context or {}), "form": form, "holder": user})


def _choose_first(request: HttpRequest, user: User) -> HttpResponse:
    """With no old password to ask for, a fresh log-in shows that this is not just an open browser."""
    form = FirstPasswordForm(user, posted(request)) if has_just_logged_in(request) else None
    if form and form.is_valid():
        with refusals_on(form):
            given = form.cleaned_data
            passwords.set_first_password(user, given["new_password1"], given.get("keep_tokens", []))
            update_session_auth_hash(request, user)
            _say_what_ended(request, form)
            return redirect("accounts:home")
    return render(request, "accounts/first_password.html", {"form": form, "holder": user})


def _say_what_ended(request: HttpRequest, form: NewPasswordForm) -> None:
    if count := len(form.cleaned_data.get("keep_tokens", [])):
        said = ngettext(
            "Your password is saved. Other browsers are logged out, and every token but the {count} that you "
            "kept is revoked.",
            "Your password is saved. Other browsers are logged out, and every token but the {count} that you "
            "kept is revoked.",
            count,
        ).format(count=count)
    else:
        said = _("Your password is saved. Other browsers are logged out, and every token is revoked.")
    messages.success(request, f"{said} {passwords.fate_of(form.identity)}" if form.identity else said)
