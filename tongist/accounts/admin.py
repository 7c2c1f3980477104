"""Accounts and tokens, for superusers alone: whoever may edit an account or link to it can take it."""

from collections.abc import Callable
from datetime import UTC
from importlib import import_module
from typing import Any, cast
from uuid import UUID

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.contrib.admin.forms import AdminAuthenticationForm
from django.contrib.auth.models import Group
from django.core.exceptions import PermissionDenied
from django.db.models import Model, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop

from tongist.accounts import services
from tongist.accounts.models import Mail, Token, User
from tongist.accounts.names import refuse_address, username_key
from tongist.accounts.services import addresses, delivery, erasure, export
from tongist.accounts.signals import renamed
from tongist.accounts.web.forms import LogInForm, checked_display_name
from tongist.accounts.web.own_data import NameForm
from tongist.core import languages, wording
from tongist.core.http.pages import posted, refusals_on
from tongist.core.problems import Problem

# The admin's log stores them in English.
ERASED = gettext_noop("Erased the account.")
MADE_A_LINK = gettext_noop("Made a login link.")


class AdminLogInForm(AdminAuthenticationForm, LogInForm):
    error_messages = {
        **AdminAuthenticationForm.error_messages,
        "invalid_login": gettext_lazy(
            "The username or the password is wrong, or the account is not an organiser's."
        ),
    }


admin.site.site_header = admin.site.site_title = "Tongist"
admin.site.index_title = gettext_lazy("Organiser's desk")
admin.site.login_form = AdminLogInForm
admin.site.login_template = "admin/accounts/login.html"
import_module("django.contrib.auth.admin")  # Registers Groups, and would otherwise do so after this module.
admin.site.unregister(Group)


class AccountForm(forms.ModelForm):  # type: ignore[type-arg]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if email := self.fields.get("email"):
            email.help_text = _(
                "An address that you type here counts as confirmed, and can reset the password."
            )
            email.show_hidden_initial = True  # So that a stale page confirms no address that it only showed.

    def clean_username(self) -> str:
        username: str = self.cleaned_data["username"]
        if "username" in self.changed_data:
            refuse_address(username)
        return username

    def clean_display_name(self) -> str:
        return checked_display_name(self)


def time_of(field: str, label: wording.Text) -> Callable[..., str | None]:
    """A column or a read-only field. Django's own would not say that it is in UTC."""

    @admin.display(description=label, ordering=field)
    def shown(__: object, row: Model) -> str | None:
        at = getattr(row, field)
        return wording.when(at, UTC) if at else None

    return shown


@admin.register(User)
class UserAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    form = AccountForm
    list_display = ["username", "display_name", "email", "is_organiser", "is_bot", "is_active", "joined"]
    joined = time_of("date_joined", gettext_lazy("date joined"))
    list_filter = ["is_organiser", "is_superuser", "is_bot", "is_house_bot", "is_active"]
    search_fields = ["username_key", "display_name"]
    fieldsets = [
        (None, {"fields": ["username", "display_name", "email", "confirmed_email"]}),
        (gettext_lazy("Role"), {"fields": ["is_active", "is_bot", "is_organiser", "is_superuser"]}),
    ]
    actions = ["make_login_links"]

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        """Games refer to accounts for ever. An account is turned off or erased instead."""
        return False

    def has_change_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return super().has_change_permission(request, obj) and not (obj and obj.erased_at)

    def get_urls(self) -> list[URLPattern]:
        guarded = self.admin_site.admin_view
        return [
            path("<uuid:id>/export/", guarded(self.export_view), name="accounts_user_export"),
            path("<uuid:id>/erase/", guarded(self.erase_view), name="accounts_user_erase"),
            *super().get_urls(),
        ]

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        page = super().history_view(request, object_id, extra_context)
        for line in getattr(page, "context_data", {}).get("action_list", ()):
            if line.change_message in (ERASED, MADE_A_LINK):
                line.change_message = _(line.change_message)
        return page

    def export_view(self, request: HttpRequest, id: UUID) -> Any:
        return export.download_export(self._account(request, id))

    def erase_view(self, request: HttpRequest, id: UUID) -> HttpResponse:
        account, form = self._account(request, id), NameForm(posted(request))
        if account == request.user:
            return redirect("accounts:erase")  # Which asks for the password.
        if form.is_valid():
            with refusals_on(form):
                erasure.require_name(account, form.cleaned_data["username"])
                erased = erasure.erase(cast(User, request.user), account)
                self.log_change(request, erased, ERASED)
                self.message_user(
                    request, _("The account is erased. Its results stay as {erased}.").format(erased=erased)
                )
                return redirect("admin:accounts_user_changelist")
        context = {
            **self.admin_site.each_context(request),
            "title": _("Erase {account}").format(account=account),
            "account": account,
            "form": form,
            "obstacles": erasure.obstacles(account),
        }
        return TemplateResponse(request, "admin/accounts/user/erase.html", context)

    def _account(self, request: HttpRequest, id: UUID) -> User:
        if not self.has_change_permission(request):
            raise PermissionDenied
        return get_object_or_404(User, id=id)

    @admin.display(description=gettext_lazy("Single log-in"))
    def linked_to(self, account: User) -> str:
        return str(account.identity or self.get_empty_value_display())

    def get_fieldsets(self, request: HttpRequest, obj: User | None = None) -> Any:
        linked = [(None, {"fields": ["linked_to"]})] if obj and settings.OIDC else []
        return [*super().get_fieldsets(request, obj), *linked]

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        """Nobody can shut themselves out, so a superuser always remains."""
        if obj and obj.is_house_bot:
            return ["email", "confirmed_email", "linked_to", "is_bot", "is_organiser", "is_superuser"]
        return [
            "confirmed_email",
            "linked_to",
            *(["is_active", "is_superuser"] if obj == request.user else []),
        ]

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[User], search_term: str
    ) -> tuple[QuerySet[User], bool]:
        term = search_term.replace("\x00", "").strip()
        found, __ = super().get_search_results(request, queryset, term)
        found |= queryset.filter(username_key__contains=username_key(term))
        return found | queryset.filter(Q(email__icontains=term) | Q(confirmed_email__icontains=term)), False

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        if not change:
            obj.set_unusable_password()
            obj.confirmed_email = obj.email
            self.message_user(
                request,
                _("To let {account} in, tick the account in the list and make a login link.").format(
                    account=obj
                ),
            )
            obj.save()
            return
        stored = User.objects.select_for_update(no_key=True).get(id=obj.id)
        if stored.erased_at:
            raise PermissionDenied  # It was erased just now, and saving would write its details back.
        if "email" in form.changed_data and obj.email != stored.email:
            addresses.set_confirmed_address(stored, obj.email)
        if {"is_organiser", "is_superuser"} & set(form.changed_data):
            # An organiser may hold an invitation link from when this was a player's account.
            obj.login_links.all().delete()
        # Not the whole row, which would undo a reset that came between.
        obj.save(update_fields={"username_key", *form.fields} - {"email"})
        if obj.name != stored.name:
            renamed.send(User, account=obj, was=stored.name)

    @admin.action(
        description=gettext_lazy("Make a login link for each selected account"), permissions=["change"]
    )
    def make_login_links(self, request: HttpRequest, queryset: QuerySet[User]) -> HttpResponse | None:
        links = {}
        for user in queryset:
            try:
                links[user] = services.make_login_link(user, request.build_absolute_uri("/"))
            except Problem as problem:
                self.message_user(request, problem.detail, messages.WARNING)
            else:
                self.log_change(request, user, MADE_A_LINK)
        if not links:
            return None
        # A page of its own, because messages are stored in a cookie or the session.
        context = {"title": _("Login links"), "links": links, "days": services.LINK_LIFETIME.days}
        return TemplateResponse(
            request, "admin/accounts/user/login_links.html", self.admin_site.each_context(request) | context
        )


@admin.register(Token)
class TokenAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """Deleting a token revokes it."""

    list_display = ["user", "name", "created"]
    fields = ["user", "name", "created"]
    readonly_fields = ["created"]
    created = time_of("created_at", gettext_lazy("created"))
    list_select_related = ["user"]
    search_fields = ["user__username", "name"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Token | None = None) -> bool:
        return False

    def log_deletions(self, request: HttpRequest, queryset: QuerySet[Token]) -> Any:
        with languages.english():  # Erasure finds these lines by their words.
            return super().log_deletions(request, queryset)


@admin.register(Mail)
class MailAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """Shows whether mail is getting out. Never a body, which may hold a link into an account."""

    list_display = ["subject", "user", "kind", "created", "sent", "due", "outcome"]
    exclude = ["body", "language", "error", "created_at", "sent_at", "due_at", "useless_at"]
    readonly_fields = ["outcome", "created", "sent", "due", "useless"]
    useless = time_of("useless_at", gettext_lazy("not sent after"))
    created = time_of("created_at", gettext_lazy("queued"))
    sent = time_of("sent_at", gettext_lazy("sent"))
    due = time_of("due_at", gettext_lazy("next attempt"))
    list_filter = ["kind", ("sent_at", admin.EmptyFieldListFilter), ("due_at", admin.EmptyFieldListFilter)]
    actions = ["try_again"]
    list_select_related = ["user"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Mail | None = None) -> bool:
        return False

    @admin.display(description=gettext_lazy("error"), ordering="error")
    def outcome(self, mail: Mail) -> str:
        return delivery.error_of(mail)

    @admin.action(description=gettext_lazy("Try the selected mail again now"), permissions=["view"])
    def try_again(self, request: HttpRequest, queryset: QuerySet[Mail]) -> None:
        self.message_user(
            request,
            _("Waiting mails that will be tried now: {count}.").format(
                count=delivery.try_again_now(queryset)
            ),
        )
