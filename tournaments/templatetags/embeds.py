from urllib.parse import urlencode

from django import template
from django.utils.html import format_html

register = template.Library()


@register.simple_tag(takes_context=True)
def to_same_page(context: template.Context, stage_anchor: int = 0, **query: object) -> str:
    """A link's attributes. In an embed it stays in the frame, and has no anchor to scroll the host's page."""
    if context.get("embedded"):
        return format_html('href="?{}" target="_self"', urlencode(context["passed_on"] | query))
    return format_html('href="?{}{}"', urlencode(query), f"#stage-{stage_anchor}" if stage_anchor else "")
