"""The pages that go with mail: resetting a password, and choosing what is sent."""

from copy import copy
from typing import cast

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from tongist.accounts import services
from tongist.accounts.models import User
from tongist.accounts.services import attempts, resets, subscriptions
from tongist.accounts.services.language import speak_to
from tongist.accounts.web.forms import MailForm, ResetForm
from tongist.accounts.web.login_guard import guard_login
from tongist.core.api.throttling import client_address
from tongist.core.http.pages import form_page, posted, refusals_on


@form_page
@guard_login
def reset_password(request: HttpRequest) -> HttpResponse:
    if not services.mail_is_set_up():
        return render(request, "accounts/reset_password.html", {"whom_to_ask": resets.WHOM_TO_ASK})
    form = ResetForm(posted(request))
    if form.is_valid():
        attempts.count_reset(client_address(request))
        resets.request_reset(form.cleaned_data["account"])
        return redirect(f"{request.path}?asked")
    return render(request, "accounts/reset_password.html", {"form": form, "asked": "asked" in request.GET})


@login_required
@form_page
def choose_mail(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    # A copy, because a model form writes into its instance while it validates.
    form = MailForm(posted(request), instance=copy(user))
    if form.is_valid():
        with refusals_on(form):
            services.change_profile(user, **form.cleaned_data)
            return redirect(f"{request.path}?saved")
    saved = "saved" in request.GET and not form.is_bound
    context = {"form": form, "saved": saved, "set_up": services.mail_is_set_up()}
    return render(request, "accounts/mail.html", context)


@csrf_exempt  # Mail programs post here with no cookie. The signed key is the proof.
@never_cache
@form_page
def unsubscribe(request: HttpRequest) -> HttpResponse:
    """Only a POST turns mail off, since scanners open every link in a message."""
    found = subscriptions.read_key(request.GET.get("key", "").strip())
    if found is None:
        return render(request, "accounts/unsubscribe.html", status=404)
    holder, kind = found
    speak_to(holder, request)
    if done := request.method == "POST":
        subscriptions.turn_off(holder, kind)
    context = {"holder": holder, "topic": subscriptions.topic(kind), "done": done}
    return render(request, "accounts/unsubscribe.html", context)
