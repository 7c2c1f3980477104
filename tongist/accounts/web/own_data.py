"""Exporting and erasing one's own account."""

from typing import cast

from django import forms
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_safe

from tongist.accounts.models import User
from tongist.accounts.services import erasure, export
from tongist.accounts.web.forms import PasswordForm
from tongist.core.http.pages import form_page, posted, refusals_on


class NameForm(forms.Form):
    username = forms.CharField(
        label=gettext_lazy("Type the username to confirm"),
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "none"}),
    )


@login_required
@require_safe
def download(request: HttpRequest) -> FileResponse:
    return export.download_export(cast(User, request.user))


@sensitive_post_parameters()
@never_cache
@login_required
@form_page
def erase(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    form = (PasswordForm if user.has_password else NameForm)(posted(request))
    if form.is_valid():
        with refusals_on(form):
            erasure.erase_own(user, **form.cleaned_data)
            auth.logout(request)
            messages.success(request, _("Your account is erased."))
            return redirect("accounts:home")
    return render(request, "accounts/erase.html", {"form": form, "obstacles": erasure.obstacles(user)})
