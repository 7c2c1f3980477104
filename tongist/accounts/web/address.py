"""Confirming an e-mail address, and removing one."""

from typing import cast

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from tongist.accounts.models import User
from tongist.accounts.services import addresses, attempts
from tongist.accounts.services.language import speak_to
from tongist.accounts.web.forms import PasswordForm
from tongist.accounts.web.login_guard import guard_login, keeps_its_key
from tongist.core.api.throttling import client_address
from tongist.core.http.pages import form_page, posted, refusals_on
from tongist.core.problems import Problem


@never_cache
@login_required
@form_page
def status(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    if request.method == "POST":
        try:
            addresses.send_link_again(user)
            messages.success(request, _("A link is on its way to {email}.").format(email=user.email))
        except Problem as problem:
            messages.error(request, problem.detail)
        return redirect("accounts:address")
    context = {"obstacle": addresses.obstacle(user), "days": addresses.LIFETIME.days}
    return render(request, "accounts/address.html", context)


@never_cache
@sensitive_post_parameters()
@form_page
@keeps_its_key
@guard_login
def confirm(request: HttpRequest) -> HttpResponse:
    """It needs no log-in, as a phone's mail program often opens links in a browser of its own."""
    holder = addresses.find_key_holder(request.GET.get("key", "").strip())
    if holder is None:
        attempts.count_wrong_token(client_address(request))
        return render(request, "accounts/confirm_address.html", {"days": addresses.LIFETIME.days}, status=410)
    speak_to(holder, request)
    form = PasswordForm(posted(request))
    if holder.address_is_pending and form.is_valid():
        with refusals_on(form):
            addresses.confirm(holder, form.cleaned_data["password"])
            return redirect(request.get_full_path())
    return render(request, "accounts/confirm_address.html", {"form": form, "holder": holder})


@never_cache
@sensitive_post_parameters()
@login_required
@form_page
def remove(request: HttpRequest) -> HttpResponse:
    form = PasswordForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            addresses.remove(cast(User, request.user), form.cleaned_data["password"])
            messages.success(request, _("Your address is removed."))
            return redirect("accounts:home")
    return render(request, "accounts/remove_address.html", {"form": form})
