"""An account's calendar: the feed, and the page that gives its address."""

from typing import cast

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from tongist.accounts.models import User
from tongist.accounts.services import calendar_keys
from tongist.core.http.etags import with_etag
from tongist.core.http.pages import form_page
from tournaments.services.reports import calendars


@with_etag
@require_safe
def feed(request: HttpRequest) -> HttpResponse:
    account = calendar_keys.holder_of(request.GET.get("key", ""))
    if account is None:
        raise Http404
    headers = {"X-Robots-Tag": "noindex"}
    return HttpResponse(calendars.feed_of(account), "text/calendar; charset=utf-8", headers=headers)


@never_cache
@login_required
@form_page
def calendar(request: HttpRequest) -> HttpResponse:
    account = cast(User, request.user)
    if request.method == "POST":
        calendar_keys.replace(account)
        messages.success(request, _("The old address no longer works. Give your calendar the new one."))
        return redirect("tournaments:calendar")
    address = calendar_keys.address_of(account)
    context = {"address": address, "subscription": f"webcal://{address.partition('://')[2]}"}
    return render(request, "tournaments/calendar.html", context)
