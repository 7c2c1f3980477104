from typing import Any

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.views import LoginView, LogoutView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.decorators import method_decorator
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from tongist.accounts import services
from tongist.accounts.models import User
from tongist.accounts.services import attempts
from tongist.accounts.web.forms import LogInForm, NewPasswordForm, SignUpForm
from tongist.accounts.web.login_guard import guard_login
from tongist.core.api.throttling import client_address
from tongist.core.http.pages import form_page, posted, refusals_on


def _landing_page(user: AbstractBaseUser) -> str:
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
            login(request, services.create_account(details.pop("username"), **details))
            wanted = request.GET.get("next", "")
            return redirect(wanted if _is_own_path(wanted) else "accounts:home")
    return render(request, "accounts/sign_up.html", {"form": form})


def _is_own_path(address: str) -> bool:
    return address.startswith("/") and url_has_allowed_host_and_scheme(address, None)


@method_decorator(guard_login, name="post")
class LogInView(LoginView):
    template_name = "accounts/login.html"
    form_class = LogInForm

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(signup_open=settings.SIGNUP_OPEN, **context)

    def get_default_redirect_url(self) -> str:
        return _landing_page(self.request.user)  # type: ignore[arg-type]


class LogOutView(LogoutView):
    """Only a POST logs out, so that another site cannot. A GET shows the button."""

    http_method_names = ["get", "head", "post"]
    template_name = "accounts/logout.html"
    next_page = "accounts:home"


@never_cache
@sensitive_post_parameters()
@form_page
@guard_login
def welcome(request: HttpRequest) -> HttpResponse:
    """Where a login link leads."""
    response = _set_password(request, request.GET.get("key", "").strip())
    # Keeps the key out of Referer. `no-referrer` would also blank the Origin that the CSRF check reads.
    response["Referrer-Policy"] = "strict-origin"
    return response


def _set_password(request: HttpRequest, key: str) -> HttpResponse:
    if user := services.find_link_holder(key):
        form = NewPasswordForm(user, posted(request))
        if not form.is_valid():
            return render(request, "accounts/welcome.html", {"form": form, "holder": user})
        if services.redeem_login_link(key, user, form.cleaned_data["new_password1"]):
            login(request, user)
            return redirect(_landing_page(user))
    return render(request, "accounts/link_spent.html", status=410)
