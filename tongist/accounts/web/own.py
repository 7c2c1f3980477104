"""An account's own details and API tokens."""

from copy import copy
from typing import cast
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from tongist.accounts import services
from tongist.accounts.models import User
from tongist.accounts.services.language import browsers_language, note_browsers_language
from tongist.accounts.web.forms import DetailsForm, TokenForm
from tongist.core import languages
from tongist.core.http.pages import form_page, paged, posted, refusals_on
from tongist.core.problems import Problem


@never_cache
@login_required
@form_page
def details(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    form = DetailsForm(posted(request), instance=copy(user))
    if form.is_valid():
        with refusals_on(form):
            services.change_profile(user, **form.cleaned_data)
            note_browsers_language(request, user)
            languages.activate(user.language or browsers_language(request))  # That of the next page.
            messages.success(request, _("Your details are saved."))
            to_confirm = "email" in form.changed_data and user.address_is_pending
            return redirect("accounts:address" if to_confirm else "accounts:home")
    return render(request, "accounts/details.html", {"form": form})


@never_cache
@login_required
@form_page
def tokens(request: HttpRequest) -> HttpResponse:
    """A new token's text is in this one answer, and is kept nowhere, not even in the session."""
    user, form, text = cast(User, request.user), TokenForm(posted(request)), None
    if form.is_valid():
        try:
            __, text = services.issue_token(user, **form.cleaned_data)
        except Problem as problem:
            messages.error(request, problem.detail)
            return redirect("accounts:tokens")
        form = TokenForm()
    context = {"token_form": form, "text": text, "tokens": paged(request, user.tokens.all())}
    return render(request, "accounts/tokens.html", context)


@login_required
@require_POST
def revoke_token(request: HttpRequest, id: UUID) -> HttpResponse:
    try:
        services.revoke_token(cast(User, request.user), id)
        messages.success(request, _("The token is revoked."))
    except Problem as problem:
        messages.error(request, problem.detail)
    return redirect("accounts:tokens")
