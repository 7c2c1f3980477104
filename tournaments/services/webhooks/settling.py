"""Records what became of a load, in one commit: the deliveries, the cursors, and when to go on."""

import logging
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from django.conf import settings
from django.dispatch import Signal
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from tongist.accounts.services.notices import Notice, emit
from tongist.core import languages
from tongist.core.db.transactions import write_transaction
from tournaments.models import Delivery, Role, Webhook
from tournaments.services.base import journal
from tournaments.services.webhooks import cursors
from tournaments.services.webhooks.answers import Answer, Error
from tournaments.services.webhooks.chat_services import SERVICES
from tournaments.services.webhooks.packing import Load

logger = logging.getLogger(__name__)

FIRST_WAIT_SECONDS, LONGEST_WAIT_SECONDS = 2, 900
# Both, so that the time for which this server was down does not count against a receiver.
GIVEN_UP_AFTER, FEWEST_FAILURES = timedelta(days=3), 50
DELIVERIES_KEPT = 100
_OUTCOME = ["asked", "status", "attempts", "at", "http_status", "error", "last_seq"]

attempted = Signal()  # with `answers`


def settle(load: Load, answers: Sequence[Answer]) -> datetime | None:
    """Returns when the webhook can go on, unless that is left to the sweep."""
    tried: list[tuple[Delivery, Answer]] = []
    reached, left = [], list(answers)
    for parcel in load.parcels:
        if parcel.delivery:
            if not left:
                break
            tried.append((parcel.delivery, answer := left.pop(0)))
            if answer.error:
                break
        if parcel.reaches:
            reached.append(parcel.reaches)
    with write_transaction():
        rows = Webhook.objects.select_for_update(no_key=True)
        # If the lease ran out and another worker took it, that one sends these again.
        if not (webhook := rows.filter(id=load.webhook.id, turn=load.webhook.turn).first()):
            return None
        now = timezone.now()
        webhook.turn, webhook.busy_until = webhook.turn + 1, now
        cursors.save(webhook, reached)
        if tried:
            was_asked = tried[-1][0].asked
            _record(webhook, tried[-DELIVERIES_KEPT:], now)
            if webhook.url == load.webhook.url:
                if any(answer.error is None for answer in answers):
                    webhook.failures, webhook.failing_since, webhook.retry_at = 0, None, None
                _heed(webhook, *tried[-1], now, was_asked=was_asked)
        if load.is_all and len(reached) == len(load.parcels) and webhook.busy_until == now:
            webhook.busy_until = None
        webhook.save(
            update_fields=["turn", "busy_until", "failures", "failing_since", "retry_at", "off_reason"]
        )
    attempted.send(Webhook, answers=answers)
    return max(filter(None, [webhook.busy_until, webhook.retry_at]), default=None) if webhook.active else None


def _record(webhook: Webhook, tried: Sequence[tuple[Delivery, Answer]], now: datetime) -> None:
    deliveries = [delivery for delivery, __ in tried]
    before = dict(
        Delivery.objects.filter(id__in=[one.id for one in deliveries]).values_list("id", "attempts")
    )
    for delivery, answer in tried:
        is_put_off = answer.error is Error.RATE_LIMITED
        failed = Delivery.Status.WAITING if is_put_off else Delivery.Status.FAILED
        delivery.status = failed if answer.error else Delivery.Status.DELIVERED
        delivery.asked = delivery.asked and is_put_off
        delivery.attempts, delivery.at = before.get(delivery.id, 0) + 1, now
        delivery.http_status, delivery.error = answer.http_status, answer.error or ""
    Delivery.objects.bulk_create(
        deliveries, update_conflicts=True, unique_fields=["id"], update_fields=_OUTCOME
    )
    if old := list(webhook.deliveries.filter(asked=False).values_list("id", flat=True)[DELIVERIES_KEPT:]):
        Delivery.objects.filter(id__in=old).delete()


def _heed(webhook: Webhook, delivery: Delivery, answer: Answer, now: datetime, *, was_asked: bool) -> None:
    pause = SERVICES[webhook.style].pause_seconds if webhook.is_chat else 0
    if answer.error is Error.RATE_LIMITED:
        pause = max(pause, 1, answer.wait or _wait_after(delivery.attempts))
    webhook.busy_until = now + timedelta(seconds=max(pause, answer.wait))
    if answer.error in (None, Error.RATE_LIMITED) or not webhook.active:
        return
    if answer.http_status == 410 or (answer.http_status == 404 and webhook.is_chat):
        _switch_off(webhook, Webhook.Off.GONE)
    elif not was_asked:
        if not webhook.failures:
            logger.warning("Webhook %s failed (%s), and will be tried again.", webhook.id, answer.error)
        webhook.failures, webhook.failing_since = webhook.failures + 1, webhook.failing_since or now
        webhook.retry_at = now + timedelta(seconds=_wait_after(webhook.failures))
        if webhook.failures >= FEWEST_FAILURES and now - webhook.failing_since >= GIVEN_UP_AFTER:
            _switch_off(webhook, Webhook.Off.FAILING)


def _wait_after(failures: int) -> float:
    return min(FIRST_WAIT_SECONDS << min(failures - 1, 20), LONGEST_WAIT_SECONDS)


def _switch_off(webhook: Webhook, reason: Webhook.Off) -> None:
    webhook.off_reason = reason
    logger.warning("Switched webhook %s off (%s).", webhook.id, reason.value)
    template = gettext_noop("Switched off a {} webhook that could not be reached")
    journal.record(None, webhook.league, "webhook_failed", template, webhook.get_style_display())
    emit(_notices(webhook))


def _notices(webhook: Webhook) -> Iterator[Notice]:
    link = settings.PUBLIC_URL + reverse("admin:webhook", args=[webhook.league_id, webhook.id])
    for staff in webhook.league.staff.filter(role=Role.OWNER).select_related("account"):
        with languages.override(staff.account.mail_language):
            subject = _("{league}: a webhook was switched off").format(league=webhook.league)
            what = _("The webhook {webhook} was switched off.").format(webhook=webhook)
            advice = _(
                "Check its address and switch it on again. It can then catch up on all that it missed."
            )
            body = f"{what} {webhook.get_off_reason_display()}\n\n{advice}"
        yield Notice(staff.account, "webhook", subject, body, link)
