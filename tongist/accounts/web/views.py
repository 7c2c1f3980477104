from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.forms import SetPasswordForm
from django.contrib.auth.views import LoginView, LogoutView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_safe

from tongist.accounts import services
from tongist.accounts.models import User
from tongist.accounts.web.forms import LogInForm


def _landing_page(user: AbstractBaseUser) -> str:
    return reverse("admin:index" if isinstance(user, User) and user.is_staff else "accounts:home")


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/home.html", {"signup_open": settings.SIGNUP_OPEN})


class LogInView(LoginView):
    template_name = "accounts/login.html"
    form_class = LogInForm

    def get_default_redirect_url(self) -> str:
        return _landing_page(self.request.user)  # type: ignore[arg-type]


class LogOutView(LogoutView):
    """Only a POST logs out, so that another site cannot. A GET shows the button."""

    http_method_names = ["get", "head", "post"]
    template_name = "accounts/logout.html"
    next_page = "accounts:home"


@never_cache
@sensitive_post_parameters()
@require_http_methods(["GET", "HEAD", "POST"])
def welcome(request: HttpRequest) -> HttpResponse:
    """Where a login link leads."""
    response = _set_password(request, request.GET.get("key", "").strip())
    # Keeps the key out of Referer. `no-referrer` would also blank the Origin that the CSRF check reads.
    response["Referrer-Policy"] = "strict-origin"
    return response


def _set_password(request: HttpRequest, key: str) -> HttpResponse:
    if user := services.find_link_holder(key):
        form = SetPasswordForm(user, request.POST if request.method == "POST" else None)
        if not form.is_valid():
            return render(request, "accounts/welcome.html", {"form": form, "holder": user})
        if services.redeem_login_link(key, user, form.cleaned_data["new_password1"]):
            login(request, user)
            return redirect(_landing_page(user))
    return render(request, "accounts/link_spent.html", status=410)
