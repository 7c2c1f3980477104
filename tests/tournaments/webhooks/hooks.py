"""Works a league's webhooks over REST, and does the courier's rounds in the test's own transaction."""

import asyncio
from datetime import timedelta

from django.utils import timezone

from tests.tournaments.events import ok
from tournaments.models import Webhook
from tournaments.services.webhooks import courier, packing, settling

MOST_ROUNDS = 200


class Hook:
    def __init__(self, client, league, url, **settings):
        self.client, self.made = (
            client,
            ok(client.post(f"/api/v1/leagues/{league}/webhooks/", {"url": url, **settings})),
        )
        self.id, self.secret = self.made["id"], self.made["secret"]
        self.path = f"/api/v1/leagues/{league}/webhooks/{self.id}/"

    @property
    def row(self):
        return Webhook.objects.get(id=self.id)

    def read(self):
        return ok(self.client.get(self.path))

    def change(self, **body):
        return ok(self.client.patch(self.path, body))

    def ask(self, route):
        response = self.client.post(self.path + route)
        assert response.status_code == 202, response.text
        return response.json()

    def deliveries(self):
        return ok(self.client.get(self.path + "deliveries/?limit=200"))["results"]

    def seconds_to_wait(self):
        row = self.row
        return (max(filter(None, [row.busy_until, row.retry_at])) - timezone.now()).total_seconds()


def send_once():
    """One load for each webhook that is due. Returns whether any was."""
    due = courier.due()
    for id_ in due:
        if load := packing.take(id_):
            settling.settle(load, asyncio.run(courier.send(load)))
    return bool(due)


def send_all(traveller):
    """Until all is sent or waits for more than a chat's pause."""
    for _ in range(MOST_ROUNDS):
        if not send_once():
            soon = Webhook.objects.filter(
                off_reason="", retry_at=None, busy_until__lte=timezone.now() + timedelta(seconds=2)
            )
            if not soon.exists():
                return
            traveller.shift(2)
    raise AssertionError("The webhooks never came to rest.")
