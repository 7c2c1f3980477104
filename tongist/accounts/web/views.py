from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.views import LoginView, LogoutView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.decorators import method_decorator
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters

from tongist.accounts.models import User
from tongist.accounts.services import addresses, attempts
from tongist.accounts.services.accounts import draft_account, register
from tongist.accounts.services.language import browsers_language
from tongist.accounts.web.forms import LogInForm, SignUpForm
from tongist.accounts.web.login_guard import guard_login
from tongist.accounts.web.returning import own_path
from tongist.core.api.throttling import client_address
from tongist.core.http.pages import form_page, posted, refusals_on


def landing_page(user: AbstractBaseUser) -> str:
    return reverse("admin:index" if isinstance(user, User) and user.is_staff else "accounts:home")


@sensitive_post_parameters()
@form_page
@guard_login
def sign_up(request: HttpRequest) -> HttpResponse:
    if not settings.SIGNUP_OPEN:
        return render(request, "accounts/sign_up.html", status=403)
    form = SignUpForm(posted(request))
    if form.is_valid():
        attempts.count_sign_up(client_address(request))
        with refusals_on(form):
            details = dict(form.cleaned_data)
            user = draft_account(details.pop("username"), False, bot=False, **details)
            user.browser_language = browsers_language(request)  # Its first mail comes before its log-in.
            login(request, register(user))
            if not addresses.obstacle(user):
                messages.success(
                    request,
                    _("To confirm your address, open the link sent to {email}.").format(email=user.email),
                )
            return redirect(own_path(request.GET.get("next", "")) or "accounts:home")
    return render(request, "accounts/sign_up.html", {"form": form})


@method_decorator(guard_login, name="post")
class LogInView(LoginView):
    template_name = "accounts/login.html"
    form_class = LogInForm

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(signup_open=settings.SIGNUP_OPEN, **context)

    def get_default_redirect_url(self) -> str:
        return landing_page(self.request.user)  # type: ignore[arg-type]


class LogOutView(LogoutView):
    """Only a POST logs out, so that another site cannot. A GET shows the button."""

    http_method_names = ["get", "head", "post"]
    template_name = "accounts/logout.html"
    next_page = "accounts:home"
