from django import template

from tongist.monitoring import status

register = template.Library()


@register.inclusion_tag("monitoring/background_warning.html")
def background_warning() -> dict[str, str | None]:
    return {"cause": status.cause_of_stall()}
