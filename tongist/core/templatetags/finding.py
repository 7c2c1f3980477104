from urllib.parse import urlencode

from django import template
from django.utils.translation import gettext_lazy

register = template.Library()
CHOICES_OF_LIST = ("stage", "round")
# Translators: these end "Find a name", "Nobody of that name is" and "You are not".
PLACES = {
    "bracket": gettext_lazy("in the bracket"),
    "entries": gettext_lazy("in the entries"),
    "fixtures": gettext_lazy("in the fixtures"),
    "ratings": gettext_lazy("in the ratings"),
    "round": gettext_lazy("in the round"),
    "standings": gettext_lazy("in the standings"),
    "season\N{RIGHT SINGLE QUOTATION MARK}s tables": gettext_lazy("in the season’s tables"),  # noqa: RUF001
}


@register.simple_tag
def where_in(kind_of_list: str) -> str:
    return str(PLACES[kind_of_list])


@register.simple_tag(takes_context=True)
def finding(context: template.RequestContext, **sought: object) -> str:
    """The address that looks in the same list, on whatever page of it."""
    query = {name: context.request.GET.get(name) for name in CHOICES_OF_LIST} | sought
    return f"?{urlencode({name: value for name, value in query.items() if value})}#found"
