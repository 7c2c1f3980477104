"""What a league's owners do with its webhooks."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from tongist.accounts.models import User
from tongist.core import languages
from tongist.core.problems import Invalid, Problem
from tournaments.log.lines import LINE_TYPES
from tournaments.models import Delivery, League, Role, Webhook
from tournaments.services.base import journal
from tournaments.services.base.checks import fill
from tournaments.services.base.limits import Limit
from tournaments.services.base.locking import acting_in_league
from tournaments.services.webhooks import cursors, guard, packing, signatures
from tournaments.services.webhooks.chat_topics import Topic
from tournaments.services.webhooks.parcels import TEST, UNWRITTEN

WEBHOOKS = Limit(
    50, "too_many_webhooks", gettext_noop("A league takes {most} webhooks at most. Delete one first.")
)


def kinds_for(style: str) -> list[str]:
    return sorted(LINE_TYPES) if style == Webhook.Style.JSON else [topic.value for topic in Topic]


def create(
    actor: User, league: League, style: str = Webhook.Style.JSON, refuse_double: bool = False, **values: Any
) -> Webhook:
    with acting_in_league(actor, league, Role.OWNER) as league:
        webhook = Webhook(
            league=league, style=style, secret=signatures.new_secret(), language=languages.current()
        )
        _fill(webhook, values)
        if refuse_double:
            _require_no_double(webhook)
        WEBHOOKS.require_room(league.webhooks.all())
        webhook.save()
        cursors.skip_to_the_present(webhook)
        _record(actor, webhook, "webhook_added", gettext_noop("Added a {} webhook"))
    return webhook


def change(
    actor: User, webhook: Webhook, active: bool | None = None, skip_missed: bool = False, **values: Any
) -> Webhook:
    """One that is switched on goes on from where it stopped, unless it is to `skip_missed`."""
    with _acting(actor, webhook) as webhook:
        if changed := _fill(webhook, values):
            _record(actor, webhook, "webhook_changed", gettext_noop("Changed a {} webhook"))
        if "url" in changed or (active and not webhook.active):
            _start_afresh(webhook)
        if active and not webhook.active:
            webhook.off_reason = ""
            _record(actor, webhook, "webhook_on", gettext_noop("Switched on a {} webhook"))
        elif active is False and webhook.active:
            webhook.off_reason = Webhook.Off.OWNER
            _record(actor, webhook, "webhook_off", gettext_noop("Switched off a {} webhook"))
        if skip_missed:
            cursors.skip_to_the_present(webhook)
            webhook.turn += 1  # A load that is under way must not put the cursors back.
            _record(actor, webhook, "webhook_skipped", gettext_noop("Dropped what a {} webhook had missed"))
        webhook.save()
    return webhook


def replace_secret(actor: User, webhook: Webhook) -> Webhook:
    with _acting(actor, webhook) as webhook:
        webhook.secret = signatures.new_secret()
        webhook.save(update_fields=["secret"])
        _record(actor, webhook, "webhook_secret", gettext_noop("Replaced the secret of a {} webhook"))
    return webhook


def remove(actor: User, webhook: Webhook) -> None:
    with _acting(actor, webhook) as webhook:
        _record(actor, webhook, "webhook_removed", gettext_noop("Deleted a {} webhook"))
        webhook.delete()


def send_test(actor: User, webhook: Webhook) -> Delivery:
    """A worker tries it once, even if the webhook is off. One that is still waiting is not doubled."""
    with _acting(actor, webhook) as webhook:
        waiting = webhook.deliveries.filter(kind=TEST, asked=True).first()
        return waiting or webhook.deliveries.create(kind=TEST, asked=True)


def send_again(actor: User, webhook: Webhook, delivery_id: UUID) -> Delivery:
    """A worker tries it once, with the same id, even if the webhook is off."""
    with _acting(actor, webhook) as webhook:
        rows = webhook.deliveries.filter(id=delivery_id).exclude(kind=UNWRITTEN)
        if not rows.update(asked=True, status=Delivery.Status.WAITING):
            raise Problem(404, "not_found", _("That delivery is not kept, so it cannot be sent again."))
        return rows.get()


@contextmanager
def _acting(actor: User, webhook: Webhook) -> Iterator[Webhook]:
    with acting_in_league(actor, webhook.league, Role.OWNER):
        fresh = Webhook.objects.select_for_update(no_key=True).filter(id=webhook.id).first()
        if fresh is None:
            raise Problem(404, "not_found", _("That webhook has been deleted."))
        yield fresh


def _fill(webhook: Webhook, values: dict[str, Any]) -> list[str]:
    if "url" in values:
        values["url"] = guard.checked_url(values["url"])
    if "language" in values:
        values["language"] = languages.checked_code(values["language"])
    if "kinds" in values:
        values["kinds"] = _checked_kinds(webhook.style, values["kinds"])
    return fill(webhook, values)


def _require_no_double(webhook: Webhook) -> None:
    """An address is never shown again, so an owner cannot see that it is there already."""
    alike = webhook.league.webhooks.filter(url=webhook.url, style=webhook.style)
    every = kinds_for(webhook.style)
    for other in alike.filter(language=webhook.language) if webhook.is_chat else alike:
        if set(other.kinds or every) & set(webhook.kinds or every):
            said = _("{webhook} has this address already, so it would get the same things twice.")
            raise Invalid("url", said.format(webhook=other))


def _checked_kinds(style: str, kinds: Sequence[str]) -> list[str]:
    known = kinds_for(style)
    if not set(kinds) <= set(known):
        raise Invalid("kinds", _("For this style, give any of {kinds}.").format(kinds=", ".join(known)))
    return [kind for kind in known if kind in kinds]


def _start_afresh(webhook: Webhook) -> None:
    """Waits that the old receiver caused are dropped, but not a lease."""
    now = timezone.now()
    webhook.failures, webhook.failing_since, webhook.retry_at = 0, None, None
    webhook.busy_until = min(webhook.busy_until or now, now + packing.LEASE)


def _record(actor: User, webhook: Webhook, action: str, template: str) -> None:
    """All the staff read the journal, and even a host's name can be a credential."""
    journal.record(actor, webhook.league, action, template, webhook.get_style_display())
