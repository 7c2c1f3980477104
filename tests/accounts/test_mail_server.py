"""What mail servers really answer, and whose fault it is."""

from datetime import timedelta

import pytest
from aiosmtpd.smtp import AuthResult
from django.utils import timezone

from tongist.accounts.models import Mail
from tongist.accounts.services import create_account, delivery
from tongist.accounts.services.notices import Notice, emit

pytestmark = pytest.mark.django_db


def queue(count=1):
    users = [create_account(f"p{number}", email=f"p{number}@example.org") for number in range(count)]
    emit(Notice(user, "table", "Hello", "Text") for user in users)


@pytest.mark.parametrize(
    ("command", "reply"),
    [
        ("DATA", "550 5.4.5 Daily sending quota exceeded"),
        ("DATA", "554 Message rejected: address is not verified"),
        ("RCPT", "553 5.7.1 Sender address rejected: not owned by user"),
        ("RCPT", "550 5.1.1 Sender address rejected: User unknown"),
        ("RCPT", "554 5.7.1 Relay access denied"),
        ("RCPT", "550 relay not permitted"),
        ("MAIL", "550 5.4.5 Daily sending quota exceeded"),
        ("MAIL", "530 5.7.0 Authentication required"),
    ],
)
def test_a_refusal_that_is_ours_is_kept_shown_and_tried_again(
    smtp, organiser, client, time_machine, command, reply
):
    smtp.replies[command] = reply
    queue()
    start = timezone.now()
    while timezone.now() < start + timedelta(hours=30):
        delivery.send_due()
        time_machine.move_to(Mail.objects.get().due_at, tick=False)
    client.force_login(organiser)
    assert reply in client.get("/admin/").text
    assert "Hello" in client.get("/admin/accounts/mail/?due_at__isempty=0").text
    smtp.replies.clear()
    delivery.send_due()
    assert [message.get_content().split()[0] for message in smtp.take()] == ["Text"]
    assert "not getting out" not in client.get("/admin/").text


def test_the_operator_has_it_tried_at_once_and_it_is_not_kept_for_ever(smtp, organiser, client, time_machine):
    smtp.replies["DATA"] = "554 No"
    queue()
    delivery.send_due()
    client.force_login(organiser)
    client.post("/admin/accounts/mail/", {"action": "try_again", "_selected_action": Mail.objects.get().id})
    delivery.send_due()
    assert Mail.objects.get().refusals == 2
    time_machine.move_to(timezone.now() + delivery.KEPT_WHEN_REFUSED)
    delivery.send_due()
    assert Mail.objects.values_list("body", "error").get() == ("", "Given up: 554 No")


@pytest.mark.parametrize("reply", ["550 5.1.1 <sender@example.org>: no", "550 Unknown user", "550 5.2.1 Off"])
def test_a_mailbox_that_is_gone_is_given_up(smtp, reply):
    smtp.replies["RCPT"] = reply
    queue()
    delivery.send_due()
    assert Mail.objects.values_list("due_at", "body").get() == (None, "")


def test_a_sender_that_cannot_be_written_costs_no_mail(smtp, settings):
    settings.DEFAULT_FROM_EMAIL = "cards@example..org"
    queue()
    delivery.send_due()
    assert delivery.held_up().get().body == "Text"


@pytest.mark.parametrize("reply", ["421 4.7.0 Too many messages", "451 Later", "554 Too many", None])
@pytest.mark.parametrize("command", ["MAIL", "RCPT"])
def test_a_cap_on_one_connection_counts_against_no_mail(smtp, command, reply):
    smtp.cap, smtp.replies[command] = 2, reply
    queue(5)
    delivery.send_due()
    assert sorted(message["To"] for message in smtp.take()) == [f"p{n}@example.org" for n in range(5)]
    assert set(Mail.objects.values_list("failures", "refusals")) == {(0, 0)}


def test_mail_behind_a_failure_waits_and_loses_no_attempt(smtp):
    smtp.replies["MAIL"] = "421 Closing"
    queue(3)
    delivery.send_due()
    assert sorted(Mail.objects.values_list("failures", flat=True)) == [0, 0, 1]
    assert not Mail.objects.filter(due_at__lte=timezone.now()).exists()


@pytest.mark.filterwarnings("ignore:Session.login_data is deprecated")
@pytest.mark.parametrize("not_offered", ["PLAIN", "LOGIN"])
def test_a_password_need_not_be_ascii(smtp, settings, caplog, not_offered):
    def check(server, session, envelope, mechanism, given):
        return AuthResult(success=tuple(given) == ("zoë".encode(), "pässwörd♥".encode()), handled=False)

    smtp.stop()
    smtp.start(authenticator=check, auth_require_tls=False, auth_exclude_mechanism=[not_offered])
    settings.MAIL_SERVER |= {"username": "zoë", "password": "wröng-secret"}
    queue()
    delivery.send_due()
    assert delivery.held_up().get().error.startswith("535")
    assert "-secret" not in "".join(it.getMessage() for it in caplog.records if "tongist" in it.name)
    settings.MAIL_SERVER["password"] = "pässwörd♥"
    delivery.try_again_now(Mail.objects.all())
    delivery.send_due()
    assert len(smtp.take()) == 1
