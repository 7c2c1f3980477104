"""The admin site. Django loads it before any page, so the pages are imported only when they are needed."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.contrib import admin
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import include, path
from django.utils.decorators import method_decorator
from django.utils.translation import gettext as _

from tongist.accounts.models import User
from tongist.accounts.web import passwords
from tongist.accounts.web.login_guard import guard_login
from tongist.accounts.web.returning import own_path
from tongist.core.api.errors import MAX_FIELD_LENGTH, refuse
from tongist.core.problems import Invalid
from tournaments import access
from tournaments.models import Dispute
from tournaments.services.disputes.dispute_reading import listed
from tournaments.services.disputes.disputes import queue_of
from tournaments.services.leagues.leagues import may_found_league

TOURNAMENTS_SHOWN = 12
DISPUTES_SHOWN = 8


class Desk(admin.AdminSite):
    enable_nav_sidebar = False
    index_template = "admin/tournaments/index.html"

    def get_urls(self) -> list[Any]:
        from tournaments.admin.urls import urlpatterns

        pages = [
            path(str(page.pattern), self.admin_view(page.callback), page.default_args, page.name)
            for page in urlpatterns
        ]
        return [path("tournaments/", include(pages)), *super().get_urls()]

    def admin_view(self, view: Callable[..., Any], cacheable: bool = False) -> Any:
        """Django hands the ids of the ticked rows to the database unchecked, and fails on a malformed one."""

        @wraps(view)
        def checked(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
            try:
                return view(request, *args, **kwargs)
            except ValidationError as error:
                return refuse(request, Invalid("form", " ".join(error.messages)[:MAX_FIELD_LENGTH]))

        return super().admin_view(checked, cacheable)

    @method_decorator(guard_login)
    def login(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        wanted = own_path(request.GET.get("next", ""))
        if wanted and request.method == "GET" and self.has_permission(request):
            return redirect(wanted)  # They logged in meanwhile, in another tab.
        return super().login(request, extra_context)

    def password_change(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        context = {**self.each_context(request), "title": _("Change password")}
        template = "admin/accounts/change_password.html"
        return passwords.change(request, template, "admin:password_change_done", context)

    def index(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> TemplateResponse:
        user = cast(User, request.user)
        tournaments = access.tournaments_staffed_by(user).filter(ended_at=None).select_related("league")
        context = {
            "roles": user.league_roles.select_related("league").order_by("league__created_at"),
            # The statuses sort as running, paused, open.
            "tournaments": tournaments.order_by("-status", "-created_at")[:TOURNAMENTS_SHOWN],
            "disputes": listed(queue_of(user).filter(status=Dispute.Status.OPEN))[:DISPUTES_SHOWN],
            "may_found": may_found_league(user),
        }
        return super().index(request, context)
