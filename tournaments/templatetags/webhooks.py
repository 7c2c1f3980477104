from django import template

from tournaments.models import League, Webhook

register = template.Library()


@register.simple_tag
def webhooks_given_up(league: League) -> list[Webhook]:
    """Those that the server switched off. Without mail, this is how an owner learns of it."""
    return list(league.webhooks.filter(off_reason__in=[Webhook.Off.FAILING, Webhook.Off.GONE]))
