"""The `json` style: order, ids, retries, and what an owner can do."""

import asyncio
import logging
from datetime import timedelta
from email.utils import format_datetime

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from standardwebhooks import Webhook as Verifier
from standardwebhooks import WebhookVerificationError

from tests.tournaments.events import KNOCKOUT, SWISS, ok, refusal
from tests.tournaments.webhooks.hooks import send_once
from tests.tournaments.webhooks.receiver import KEY
from tongist.accounts.models import Mail
from tongist.core.db import waits
from tongist.monitoring import metrics
from tournaments.log import lines
from tournaments.models import Delivery, JournalEntry, Tournament
from tournaments.services.base import log
from tournaments.services.leagues import leagues
from tournaments.services.webhooks import courier, json_style, managing, packing, settling


def test_every_line_arrives_in_order_and_signed(hook, event, receiver, send):
    made = hook()
    cup = event(KNOCKOUT, entries=2).start()
    cup.play_to_the_end()
    send()
    told = [Verifier(made.secret).verify(one.body, one.headers) for one in receiver.got]
    assert told == [
        {
            "type": line["type"],
            "timestamp": line["at"],
            "data": {"tournament": cup.id, "seq": line["seq"], "hash": line["hash"], "line": line["data"]},
        }
        for line in cup.rows("log/")
    ]
    assert told[-1]["type"] == "tournament_finished"
    assert len({one.id for one in receiver.got}) == len(told)


def test_it_starts_at_the_present_and_keeps_to_its_league_and_kinds(hook, event, organiser, receiver, send):
    cup = event(SWISS)
    hook(kinds=["round_seated", "tournament_created"])
    event(SWISS, league=leagues.create_league(organiser, name="Other").id).start()
    cup.start()
    later = event(SWISS, entries=0, league=cup.league)
    send()
    assert [(one.json["data"]["tournament"], one.json["type"]) for one in receiver.got] == [
        (cup.id, "round_seated"),
        (later.id, "tournament_created"),
    ]


def test_a_failure_holds_the_rest_back_and_is_tried_again_ever_later(hook, event, receiver, time, send):
    made, cup = hook(), event(SWISS, entries=2)
    receiver.answers += [200, 500, 404, 503]
    waited, series = [], "tongist_webhook_attempts_total outcome=refused"
    refused = metrics.counts().get(series, 0)
    for _ in range(3):
        send()
        waited.append(round(made.seconds_to_wait()))
        time.shift(waited[-1])
    assert made.read()["failing_since"]
    send()
    assert (waited, metrics.counts()[series] - refused) == ([2, 4, 8], 3)
    assert receiver.seqs(cup.id) == [1, 2, 2, 2, 2, 3]
    assert len({one.id for one in receiver.got}) == 3
    assert [(one["seq"], one["status"], one["attempts"]) for one in made.deliveries()] == [
        (3, "delivered", 1),
        (2, "delivered", 4),
        (1, "delivered", 1),
    ]
    assert made.read()["failing_since"] is None


@pytest.mark.parametrize(
    ("status", "headers", "body", "seconds"),
    [
        (429, {"Retry-After": 40}, b"", 40),
        (429, {"Retry-After": "a date"}, b"", 90),
        (429, {"Retry-After": 1}, b'{"retry_after": 30.2}', 30),
        (429, {"Retry-After": "nan"}, b"[[[", 2),
        (429, {"Retry-After": "1e99"}, b"", 24 * 3600),
        (503, {"Retry-After": 40}, b"", 40),
        (200, {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset-After": 7.1}, b"", 7),
    ],
)
def test_a_receiver_gets_the_pause_that_it_asks_for(
    hook, event, receiver, time, status, headers, body, seconds
):
    made, cup = hook(), event(SWISS, entries=1)
    if "a date" in headers.values():
        headers = {"Retry-After": format_datetime(timezone.now() + timedelta(seconds=90.5), usegmt=True)}
    receiver.answers.append((status, headers, body))
    send_once()
    assert made.seconds_to_wait() == pytest.approx(seconds, abs=0.9)
    assert made.row.failures == (status == 503)
    made.ask("test/")
    assert not send_once()
    time.shift(seconds + 1)
    while send_once():
        pass
    assert receiver.seqs(cup.id)[-2:] == [1, 2]


def test_a_wait_follows_a_clock_that_is_set_back(hook, event, receiver, time):
    made, _ = hook(), event(SWISS, entries=0)
    receiver.answers.append(500)
    send_once()
    time.shift(-3600)
    waits.move_back(timedelta(hours=1), timezone.now())
    assert made.seconds_to_wait() <= 2


def test_only_one_worker_sends_and_another_takes_over_from_one_that_died(hook, event, receiver, time, send):
    made, cup = hook(), event(SWISS, entries=1)
    lost = packing.take(made.id)
    answers = asyncio.run(courier.send(lost))
    assert (packing.take(made.id), courier.due()) == (None, set())
    time.shift(packing.LEASE)
    cup.enter("p02")
    send()
    assert settling.settle(lost, answers) is None  # It wakes up after all, and must not put the cursor back.
    send()
    assert receiver.seqs(cup.id) == [1, 2, 1, 2, 3]
    assert len({one.id for one in receiver.got}) == 3


def test_old_news_is_found_by_the_full_look(hook, event, receiver, time, send, monkeypatch):
    _, cup = hook(), event(SWISS, entries=0)
    cup.do("cancel/", reason="Rain")
    time.shift(timedelta(days=30))
    monkeypatch.setattr(courier, "_next_full_look", 0.0)  # As in a process that has just started.
    send()
    assert receiver.seqs(cup.id) == [1, 2]


def test_a_line_that_takes_a_lost_ones_place_after_a_restore_has_another_id(hook, event, receiver, send):
    _, cup = hook(), event(SWISS, entries=0)
    with transaction.atomic():
        cup.enter("p01")
        send()
        transaction.set_rollback(True)
    cup.enter("p02")
    send()
    first, lost, first_again, new = receiver.got
    assert receiver.seqs(cup.id) == [1, 2, 1, 2]
    assert first.id == first_again.id
    assert lost.id != new.id


def test_a_backlog_goes_in_few_commits_and_few_deliveries_are_kept(hook, event, receiver, send, monkeypatch):
    monkeypatch.setattr(settling, "DELIVERIES_KEPT", 10)
    monkeypatch.setattr(json_style, "LINES_A_LOAD", 30)
    made, cup = hook(), event(SWISS, entries=0)
    log.append(Tournament.objects.get(), *[lines.ServerRestored()] * 79)
    with CaptureQueriesContext(connection) as queries:
        send()
    assert receiver.seqs(cup.id) == list(range(1, 81))
    assert sum(query["sql"].startswith("SAVEPOINT") for query in queries) == 6
    assert [one["seq"] for one in made.deliveries()] == list(range(80, 70, -1))


def test_a_long_line_is_left_for_the_receiver_to_fetch(hook, event, receiver, send, monkeypatch):
    monkeypatch.setattr(json_style, "LONGEST_LINE", 500)
    hook(), event(SWISS, entries=1)
    send()
    assert [one.json["data"]["line"] is None for one in receiver.got] == [True, False]


def test_an_idle_sweep_only_reads(hook, event, time, send, django_assert_num_queries):
    with django_assert_num_queries(1):
        assert courier.due() == set()
    hook(), event(SWISS, entries=0)
    send()
    time.shift(3600)
    with django_assert_num_queries(3):
        assert courier.due() == set()


def test_a_test_and_a_resend(hook, event, receiver, send):
    made, _ = hook(), event(SWISS, entries=0)
    send()
    made.change(active=False)
    assert made.ask("test/") == made.ask("test/")
    assert made.ask(f"deliveries/{receiver.got[0].id}/resend/")["status"] == "waiting"
    send()
    first, again, test = receiver.got
    assert (again.id, again.body) == (first.id, first.body)
    assert Verifier(made.secret).verify(test.body, test.headers)["type"] == "test"
    assert [(one["kind"], one["attempts"]) for one in made.deliveries()] == [
        ("test", 1),
        ("tournament_created", 2),
    ]


def test_a_failed_test_is_not_repeated_and_one_that_works_ends_a_wait(hook, event, receiver, send):
    made, cup = hook(), event(SWISS, entries=0)
    receiver.answers += [500, 403]
    send()
    made.ask("test/")
    send()
    assert (made.deliveries()[0]["detail"], made.row.failures) == ("The receiver answered with error 403.", 1)
    made.ask("test/")
    send()
    assert [one.json["type"] for one in receiver.got[1:]] == ["test", "test", "tournament_created"]
    assert receiver.seqs(cup.id) == [1, 1]


def test_a_failed_line_that_an_owner_gets_through_is_not_sent_a_third_time(hook, event, receiver, send):
    made, cup = hook(), event(SWISS, entries=1)
    receiver.answers.append(500)
    send()
    made.ask(f"deliveries/{receiver.got[0].id}/resend/")
    send()
    assert receiver.seqs(cup.id) == [1, 1, 2]


@pytest.mark.parametrize(
    ("style", "status", "reason"), [("json", 410, "gone"), ("slack", 404, "gone"), ("json", 500, "failing")]
)
def test_owners_are_told_when_it_is_switched_off(
    hook, event, organiser, receiver, smtp, time, send, caplog, monkeypatch, style, status, reason
):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setattr(settling, "FEWEST_FAILURES", 3)
    organiser.email = "owner@mail.example"
    organiser.save()
    made, _ = hook(style=style), event(SWISS).start()
    receiver.usual = status
    for _ in range(2):
        send()
        time.shift(timedelta(days=4))
    assert made.read()["active"] == (reason == "failing")  # Days alone may be this server's own outage.
    send()
    assert (made.read()["off_reason"], courier.due()) == (reason, set())
    mail = Mail.objects.get(kind="webhook")
    assert (mail.user, mail.subject) == (organiser, "Club: a webhook was switched off")
    assert mail.body.endswith(f"/webhooks/{made.id}/")
    kept = [caplog.text, mail.body, JournalEntry.objects.values(), Delivery.objects.values(), made.read()]
    kept += [made.deliveries(), made.client.get("/api/v1/me/export/").getvalue()]
    assert not [
        text for text in map(str, [*kept, *map(list, kept[2:4])]) if KEY in text or made.secret in text
    ]


@pytest.mark.parametrize(("skip_missed", "seqs"), [(False, [1, 2, 3]), (True, [3])])
def test_switched_on_again_it_catches_up_or_skips(hook, event, receiver, time, send, skip_missed, seqs):
    made = hook()
    made.change(active=False)
    cup = event(SWISS, entries=1)
    time.shift(timedelta(days=1))
    send()
    assert receiver.got == []
    made.change(active=True, skip_missed=skip_missed)
    send()
    assert receiver.seqs(cup.id) == seqs[:-1]
    cup.enter("p02")
    send()
    assert receiver.seqs(cup.id) == seqs


def test_an_old_addresss_last_answer_does_not_switch_the_new_one_off(hook, event, receiver, send):
    made, _ = hook(), event(SWISS, entries=0)
    receiver.answers.append(410)
    load = packing.take(made.id)
    made.change(url=receiver.url + "-new")
    settling.settle(load, asyncio.run(courier.send(load)))
    send()
    assert [one.path for one in receiver.got] == [f"/{KEY}", f"/{KEY}-new"]


def test_a_message_that_cannot_be_written_is_shown_and_tried_again(
    hook, event, receiver, time, send, monkeypatch
):
    made, cup = hook(), event(SWISS, entries=0)
    with monkeypatch.context() as broken:
        broken.setattr(json_style, "_of_line", lambda row: 1 / 0)
        send()
    assert (made.deliveries()[0]["error"], made.row.failures) == ("internal", 1)
    time.shift(2)
    send()
    assert receiver.seqs(cup.id) == [1]


def test_a_new_secret_replaces_the_old(hook, receiver, send):
    made = hook()
    secret = ok(made.client.post(made.path + "secret/"))["secret"]
    made.ask("test/")
    send()
    (test,) = receiver.got
    assert Verifier(secret).verify(test.body, test.headers)
    with pytest.raises(WebhookVerificationError):
        Verifier(made.secret).verify(test.body, test.headers)


def test_bad_settings_and_one_too_many_are_refused(hook, league, receiver, monkeypatch):
    made, path = hook(), f"/api/v1/leagues/{league.id}/webhooks/"
    bad = [
        {"style": "irc"},
        {"kinds": ["results"]},
        {"language": "xx"},
        {"name": "n" * 81},
        {"secret": "mine"},
    ]
    for body in bad:
        assert refusal(made.client.post(path, {"url": receiver.url} | body)) in body
    monkeypatch.setattr(managing, "WEBHOOKS", managing.WEBHOOKS._replace(most=1))
    assert refusal(made.client.post(path, {"url": receiver.url})) == "too_many_webhooks"
    assert made.client.delete(made.path).status_code == 204
    assert ok(made.client.post(path, {"url": receiver.url}))["secret"].startswith("whsec_")
