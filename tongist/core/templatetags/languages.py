"""Built into every template."""

from django import template
from django.urls import reverse
from django.utils.html import format_html

from tongist.core import languages

register = template.Library()


@register.simple_tag
def language_code() -> str:
    return languages.current()


@register.simple_tag
def script_catalogue() -> str:
    """Goes before any script that has words. English needs none."""
    if (code := languages.current()) == languages.ENGLISH:
        return ""
    return format_html('<script src="{}"></script>', reverse("catalogue", args=[code]))
