from django import template
from django.urls import reverse
from django.utils.http import urlencode

from tongist.accounts.models import Mail
from tongist.accounts.services import delivery
from tongist.accounts.web.returning import page_to_return_to

register = template.Library()


@register.simple_tag(takes_context=True)
def url_and_back(context: template.Context, name: str) -> str:
    """The address of the log-in or sign-up page, which then returns to this one."""
    request = context.get("request")
    page = page_to_return_to(request) if request else ""
    return reverse(name) + (f"?{urlencode({'next': page})}" if page else "")


@register.inclusion_tag("admin/accounts/mail/warning.html")
def mail_warning() -> dict[str, Mail | None]:
    return {"mail": delivery.held_up().order_by("-due_at").defer("body").first()}
