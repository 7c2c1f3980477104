"""A league's webhooks, for its owners."""

from collections.abc import Callable
from functools import partial
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path, reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _

from tongist.core import languages
from tongist.core.problems import Problem
from tournaments.admin.kit.actions import Fields, action_page
from tournaments.admin.kit.league_forms import fresh_page
from tournaments.admin.kit.pages import actor_of, league_for, page, paged
from tournaments.models import Role, Webhook
from tournaments.services.base.freshness import Fact
from tournaments.services.webhooks import answers, managing
from tournaments.services.webhooks.chat_topics import Topic
from tournaments.services.webhooks.parcels import TEST, UNWRITTEN

REFRESH_SECONDS = 2


def listing(request: HttpRequest, id: UUID) -> HttpResponse:
    league = league_for(request, id, Role.OWNER)
    return page(
        request, "webhooks/list.html", title=league.name, league=league, webhooks=league.webhooks.all()
    )


def add(request: HttpRequest, id: UUID) -> HttpResponse:
    league = league_for(request, id, Role.OWNER)
    style = request.GET.get("style", Webhook.Style.DISCORD)
    if style not in Webhook.Style.values:
        raise Http404
    blank = Webhook(style=style, language=languages.current())

    def create(**values: Any) -> Webhook | HttpResponse:
        webhook = managing.create(
            actor_of(request), league, style, refuse_double=True, **_as_stored(blank, values)
        )
        return webhook if webhook.is_chat else _secret_page(request, webhook)

    return action_page(
        request,
        create,
        _fields(blank, forms.CharField(label=_("Webhook URL"))),
        reverse("admin:league_webhooks", args=[id]),
        then=_url,
        template="webhooks/form.html",
        title=_("Add a {style} webhook").format(style=blank.get_style_display()),
        button=_("Add"),
        done=_("The webhook is added. Send a test to see that it works."),
        league=league,
        style=style,
    )


def show(request: HttpRequest, id: UUID, webhook_id: UUID) -> HttpResponse:
    """A POST sends a test or, if it names a delivery, that one again."""
    webhook = _webhook_for(request, id, webhook_id)
    if request.method == "POST":
        try:
            _send(request, webhook)
        except Problem as problem:
            messages.warning(request, problem.detail)
        return redirect(_url(webhook))
    rows = paged(request, webhook.deliveries.select_related("tournament"))
    kinds = _topics() | {TEST: _("A test"), UNWRITTEN: "–"}  # noqa: RUF001
    response = page(
        request,
        "webhooks/show.html",
        title=str(webhook),
        league=webhook.league,
        webhook=webhook,
        kinds=[kinds.get(kind) or _code(kind) for kind in webhook.kinds],
        rows=rows,
        deliveries=[(row, kinds.get(row.kind) or _code(row.kind), answers.in_words(row)) for row in rows],
        unwritten=UNWRITTEN,
    )
    if any(row.asked and row.error != answers.Error.RATE_LIMITED for row in rows):
        response["Refresh"] = REFRESH_SECONDS
    return response


def change(request: HttpRequest, id: UUID, webhook_id: UUID) -> HttpResponse:
    webhook = _webhook_for(request, id, webhook_id)
    kept = _("Leave it empty to keep the present one, at {host}.").format(host=webhook.host)

    def save(**values: Any) -> None:
        if not values["url"]:
            del values["url"]
        managing.change(actor_of(request), webhook, **_as_stored(webhook, values))

    def facts() -> list[Fact]:
        shown = Webhook.objects.filter(id=webhook.id).values_list("name", "kinds", "language").first()
        return [Fact(shown, _("Someone has changed this webhook."))]

    return fresh_page(
        request,
        save,
        _fields(webhook, forms.CharField(label=_("Webhook URL"), required=False, help_text=kept)),
        _url(webhook),
        facts=facts,
        template="webhooks/form.html",
        title=_("Settings of {webhook}").format(webhook=webhook),
        button=_("Save"),
        done=_("Saved."),
        league=webhook.league,
        style=webhook.style,
    )


def switch_off(request: HttpRequest, id: UUID, webhook_id: UUID) -> HttpResponse:
    webhook = _webhook_for(request, id, webhook_id)
    return _ask(
        request,
        webhook,
        partial(managing.change, actor_of(request), webhook, active=False),
        title=_("Switch off {webhook}?").format(webhook=webhook),
        intro=_("It keeps its place, so it can catch up when you switch it on again."),
        button=_("Switch off"),
    )


def switch_on(request: HttpRequest, id: UUID, webhook_id: UUID) -> HttpResponse:
    webhook = _webhook_for(request, id, webhook_id)
    missed = forms.ChoiceField(
        label=_("What it has missed"),
        choices=[("send", _("Send it all, in order")), ("skip", _("Drop it, and go on from now"))],
        initial="send",
        widget=forms.RadioSelect,
    )

    def switch(missed: str) -> None:
        # From a stale page, it would drop what a working webhook is about to send.
        if not webhook.active:
            managing.change(actor_of(request), webhook, active=True, skip_missed=missed == "skip")

    title = _("Switch on {webhook}?").format(webhook=webhook)
    return _ask(request, webhook, switch, {"missed": missed}, title=title, button=_("Switch on"))


def replace_secret(request: HttpRequest, id: UUID, webhook_id: UUID) -> HttpResponse:
    webhook = _webhook_for(request, id, webhook_id)
    return _ask(
        request,
        webhook,
        lambda: _secret_page(request, managing.replace_secret(actor_of(request), webhook)),
        title=_("Replace the secret of {webhook}?").format(webhook=webhook),
        warning=_("The receiver will refuse deliveries until it has the new one. They are then sent again."),
        button=_("Replace the secret"),
        danger=True,
    )


def remove(request: HttpRequest, id: UUID, webhook_id: UUID) -> HttpResponse:
    webhook = _webhook_for(request, id, webhook_id)
    return _ask(
        request,
        webhook,
        partial(managing.remove, actor_of(request), webhook),
        then=lambda __: reverse("admin:league_webhooks", args=[id]),
        title=_("Delete {webhook}?").format(webhook=webhook),
        warning=_("Nothing more is sent to it. What it has posted stays where it is."),
        button=_("Delete"),
        danger=True,
    )


def _send(request: HttpRequest, webhook: Webhook) -> None:
    if "delivery" in request.POST:
        managing.send_again(actor_of(request), webhook, forms.UUIDField().clean(request.POST["delivery"]))
    else:
        managing.send_test(actor_of(request), webhook)


def _fields(webhook: Webhook, url: forms.Field) -> Fields:
    url.widget.attrs |= {"autocomplete": "off", "spellcheck": "false", "inputmode": "url"}
    fields = {
        "url": url,
        "name": forms.CharField(
            label=_("Name"),
            required=False,
            max_length=80,
            initial=webhook.name,
            help_text=_("Optional. It tells this webhook from your others."),
        ),
    }
    if not webhook.is_chat:
        fields["kinds"] = forms.MultipleChoiceField(
            label=_("Kinds of line"),
            choices=[(kind, _code(kind)) for kind in managing.kinds_for(webhook.style)],
            required=False,
            initial=webhook.kinds,
            widget=forms.CheckboxSelectMultiple,
            help_text=_("With none ticked, it gets every line of each tournament's log."),
        )
        return fields
    fields["language"] = forms.ChoiceField(
        label=_("Language of the messages"), choices=languages.choices(), initial=webhook.language
    )
    fields["kinds"] = forms.MultipleChoiceField(
        label=_("What to post"),
        choices=list(_topics().items()),
        initial=webhook.kinds or list(_topics()),
        widget=forms.CheckboxSelectMultiple,
    )
    return fields


def _as_stored(webhook: Webhook, values: dict[str, Any]) -> dict[str, Any]:
    """Every box ticked means all, and so takes in kinds that are added later."""
    return (
        values | {"kinds": []} if set(values["kinds"]) == set(managing.kinds_for(webhook.style)) else values
    )


def _code(kind: str) -> str:
    return format_html("<code>{}</code>", kind)


def _topics() -> dict[str, str]:
    return {
        Topic.SEATINGS.value: _("Seatings"),
        Topic.RESULTS.value: _("Results"),
        Topic.STANDINGS.value: _("Standings"),
        Topic.ANNOUNCEMENTS.value: _("Announcements"),
    }


def _secret_page(request: HttpRequest, webhook: Webhook) -> HttpResponse:
    context = {"title": str(webhook), "league": webhook.league, "webhook": webhook}
    return page(request, "webhooks/secret.html", **context)


def _webhook_for(request: HttpRequest, id: UUID, webhook_id: UUID) -> Webhook:
    return get_object_or_404(league_for(request, id, Role.OWNER).webhooks, id=webhook_id)


def _url(webhook: Webhook) -> str:
    return reverse("admin:webhook", args=[webhook.league_id, webhook.id])


def _ask(
    request: HttpRequest,
    webhook: Webhook,
    action: Callable[..., object],
    fields: Fields | None = None,
    **context: Any,
) -> HttpResponse:
    return action_page(request, action, fields or {}, _url(webhook), league=webhook.league, **context)


ONE = "league/<uuid:id>/webhooks/<uuid:webhook_id>/"

urlpatterns = [
    path("league/<uuid:id>/webhooks/", listing, name="league_webhooks"),
    path("league/<uuid:id>/webhooks/add/", add, name="webhook_add"),
    path(ONE, show, name="webhook"),
    path(ONE + "settings/", change, name="webhook_settings"),
    path(ONE + "off/", switch_off, name="webhook_off"),
    path(ONE + "on/", switch_on, name="webhook_on"),
    path(ONE + "secret/", replace_secret, name="webhook_secret"),
    path(ONE + "delete/", remove, name="webhook_delete"),
]
