from django import template
from django.urls import reverse
from django.utils.http import urlencode

from tongist.accounts.models import Mail
from tongist.accounts.services import delivery, provider
from tongist.accounts.web.returning import own_path, page_to_return_to

register = template.Library()


@register.simple_tag(takes_context=True)
def url_and_back(context: template.Context, name: str) -> str:
    """The address of the log-in or sign-up page, which then returns to this one."""
    request = context.get("request")
    page = page_to_return_to(request) if request else ""
    return reverse(name) + (f"?{urlencode({'next': page})}" if page else "")


@register.simple_tag
def provider_name() -> str:
    return provider.name()


@register.inclusion_tag("accounts/provider_button.html", takes_context=True)
def provider_button(context: template.Context, then: str | None = None) -> dict[str, str]:
    """Logs in, and goes to `then` or returns to this page. Nothing is drawn where there is no provider."""
    request = context.get("request")
    page = page_to_return_to(request) if then is None and request else own_path(then or "")
    return {"provider": provider.name(), "next": page}


@register.inclusion_tag("admin/accounts/mail/warning.html")
def mail_warning() -> dict[str, Mail | None]:
    return {"mail": delivery.held_up().order_by("-due_at").defer("body").first()}
