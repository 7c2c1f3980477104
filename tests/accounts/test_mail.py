import re
import socket
import threading
from datetime import timedelta

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import connection, transaction
from django.test import Client
from django.utils import timezone

from tongist.accounts.models import Mail, User
from tongist.accounts.services import addresses, create_account, delivery
from tongist.accounts.services.notices import Notice, emit
from tongist.core import environment

RESET = "/api/v1/password-reset/"
PASSWORD = "hearts were led"


def queue_mail(user, subject, body, *, kind, **more):
    return emit([Notice(user, kind, subject, body, **more)]) == 1


@pytest.fixture
def zoe(db):
    return create_account("zoë", email="zoe@example.org")


def path_in(message):
    return re.search(r"https://cards\.example\.org(/\S+key=\S+)", message.get_content())[1]


def test_mail_arrives_once_and_its_body_is_wiped(smtp, zoe, run_tasks):
    for _ in range(2):
        assert queue_mail(zoe, "Grüße", "A secret ♥", kind="invitation", key="once")
        run_tasks()
    (message,) = smtp.take()
    assert (message["To"], message["Subject"]) == ("zoe@example.org", "Grüße")
    assert message.get_content().strip() == "A secret ♥"
    assert "List-Unsubscribe" not in message
    assert Mail.objects.get().body == ""


def test_mail_goes_with_its_transaction(smtp, zoe):
    with transaction.atomic():
        queue_mail(zoe, "Hello", "Text", kind="table")
        transaction.set_rollback(True)
    assert not Mail.objects.exists()


def test_nothing_is_queued_where_mail_is_off(zoe):
    assert not queue_mail(zoe, "Hello", "Text", kind="table")
    assert not Mail.objects.exists()


@pytest.mark.parametrize(
    "change", [{"is_bot": True}, {"is_active": False}, {"email": ""}, {"mail_tables": False}]
)
def test_some_accounts_get_none_even_if_it_was_queued(smtp, zoe, change):
    queue_mail(zoe, "Before", "Text", kind="table")
    User.objects.update(**change)
    assert not queue_mail(User.objects.get(), "After", "Text", kind="table")
    delivery.send_due()
    assert smtp.take() == []


@pytest.mark.parametrize("subject", ["Hi\r\nBcc: x@example.org", "=?utf-8?q?Hi=0ABcc:_x@example.org?="])
def test_a_subject_stays_text(smtp, zoe, subject):
    queue_mail(zoe, subject, "Text", kind="table")
    delivery.send_due()
    (message,) = smtp.take()
    assert "Bcc" not in message
    assert message["Subject"].replace("\u200b", "") == " ".join(subject.split())


def test_a_dead_server_is_tried_again_later(smtp, zoe, time_machine):
    smtp.stop()
    queue_mail(zoe, "Keeps", "Text", kind="table")
    queue_mail(zoe, "Spoils", "Text", kind="reminder", until=timezone.now() + timedelta(seconds=20))
    delivery.send_due()
    smtp.start()
    delivery.send_due()
    assert smtp.take() == []
    time_machine.move_to(timezone.now() + timedelta(seconds=31))
    delivery.send_due()
    assert [message["Subject"] for message in smtp.take()] == ["Keeps"]


def test_it_is_given_up_in_the_end_and_later_forgotten(smtp, zoe, time_machine):
    smtp.stop()
    queue_mail(zoe, "Hello", "Text", kind="table")
    for _ in range(delivery.MOST_ATTEMPTS):
        time_machine.move_to(Mail.objects.get().due_at, tick=False)
        delivery.send_due()
    mail = Mail.objects.get()
    assert (mail.due_at, mail.sent_at, mail.body) == (None, None, "")
    assert "Given up: ConnectionRefusedError" in mail.error
    time_machine.shift(delivery.KEPT_FOR)
    queue_mail(zoe, "Next", "Text", kind="table")
    delivery.send_due()
    assert Mail.objects.get().subject == "Next"


@pytest.mark.parametrize(("reply", "tried_again"), [("550 No such user", False), ("450 Try later", True)])
def test_a_refused_address_does_not_hold_up_the_next(smtp, zoe, reply, tried_again):
    smtp.refusals[zoe.email] = reply
    queue_mail(zoe, "First", "Text", kind="table")
    queue_mail(create_account("al", email="al@example.org"), "Second", "Text", kind="table")
    delivery.send_due()
    assert [message["To"] for message in smtp.take()] == ["al@example.org"]
    assert (zoe.mail.get().due_at is not None) == tried_again


@pytest.mark.django_db(transaction=True)
def test_a_hung_server_keeps_one_worker_and_no_lock(smtp, zoe, api, settings):
    def work():
        delivery.send_due()
        connection.close()

    with socket.create_server(("127.0.0.1", 0)) as hung:
        hung.settimeout(30)
        settings.MAIL_SERVER = {"host": "127.0.0.1", "port": hung.getsockname()[1]}
        queue_mail(zoe, "Hello", "Text", kind="table")
        worker = threading.Thread(target=work)
        worker.start()
        with hung.accept()[0]:
            delivery.send_due()
            assert api().post(RESET, {"account": "zoë"}).status_code == 202
            assert worker.is_alive()
            assert not Mail.objects.filter(failures__gt=0).exists()
        worker.join()
        settings.EMAIL_TIMEOUT = 0.05
        delivery.send_due()
    assert "timed out" in Mail.objects.get(kind="password_reset").error


def test_the_link_in_a_mail_turns_its_kind_off(smtp, zoe):
    queue_mail(zoe, "Hello", "Text", kind="turn")
    delivery.send_due()
    (message,) = smtp.take()
    path, visitor = path_in(message), Client(enforce_csrf_checks=True)
    assert message["List-Unsubscribe"].strip() == f"<https://cards.example.org{path}>"
    assert visitor.get(path).status_code == 200
    assert visitor.post(path.replace(".turn.", ".table.")).status_code == 404
    assert User.objects.get().mail_turns
    assert visitor.post(path, {"List-Unsubscribe": "One-Click"}).status_code == 200
    assert User.objects.values_list("mail_turns", "mail_tables").get() == (False, True)


def test_kinds_are_chosen_over_rest_and_on_a_page(zoe, api, client):
    me = api(zoe).patch("/api/v1/me/", {"mail_tables": False}).json()
    assert (me["mail_tables"], me["mail_turns"]) == (False, True)
    assert client.get("/mail/").url == "/login/?next=/mail/"
    client.force_login(zoe)
    assert (
        b"Saved"
        in client.post("/mail/", {"email": "z@example.org", "mail_tables": "on"}, follow=True).content
    )
    me = api(zoe).get("/api/v1/me/").json()
    assert (me["email"], me["mail_tables"], me["mail_turns"]) == ("z@example.org", True, False)


def test_a_password_is_reset_on_the_pages(smtp, zoe, client, run_tasks):
    unknown, known = (
        client.post("/password-reset/", {"account": typed}, HTTP_HOST="localhost")
        for typed in ("nobody@example.org", " ZOE@example.org ")
    )
    assert (unknown.status_code, unknown.url) == (known.status_code, known.url)
    run_tasks()
    (message,) = smtp.take()
    client.post(path_in(message), {"new_password1": PASSWORD, "new_password2": PASSWORD})
    assert User.objects.get().check_password(PASSWORD)
    assert client.get(path_in(message)).status_code == 410


def asked_key(smtp, api):
    assert api().post(RESET, {"account": "ZOË"}).status_code == 202
    delivery.send_due()
    return path_in(smtp.take()[0]).partition("key=")[2]


def test_a_password_is_reset_over_rest(smtp, zoe, api):
    key = asked_key(smtp, api)
    answers = [
        api().post(RESET + "confirm/", {"key": key, "password": new}) for new in ("1", PASSWORD, PASSWORD)
    ]
    assert [answer.status_code for answer in answers] == [400, 201, 410]
    assert api().post("/api/v1/login/", {"username": "zoë", "password": PASSWORD}).status_code == 201


def test_a_reset_link_ends_with_its_hour_or_its_address(smtp, zoe, api, time_machine):
    old = asked_key(smtp, api)
    time_machine.move_to(timezone.now() + timedelta(minutes=61))
    assert api().post(RESET + "confirm/", {"key": old, "password": PASSWORD}).status_code == 410
    fresh = asked_key(smtp, api)
    zoe.set_password(PASSWORD)
    zoe.save()
    api(zoe).patch("/api/v1/me/", {"email": "new@example.org"})
    confirmation = {"key": addresses.make_key(User.objects.get()), "password": PASSWORD}
    assert api().post("/api/v1/address/confirm/", confirmation).status_code == 204
    assert api().post(RESET + "confirm/", {"key": fresh, "password": PASSWORD}).status_code == 410


@pytest.mark.slow
def test_resets_are_throttled_by_account_silently_and_by_caller(smtp, zoe, api, client):
    statuses = [api().post(RESET, {"account": zoe.email}).status_code for _ in range(61)]
    assert statuses == [202] * 60 + [429]
    assert Mail.objects.count() == 3
    assert b"Too many attempts" in client.post("/password-reset/", {"account": "zoë"}).content


def test_with_no_mail_a_reset_says_whom_to_ask(api, client):
    assert b"Ask whoever runs it" in client.get("/password-reset/").content
    assert api().post(RESET, {"account": "zoë"}).json()["code"] == "mail_not_set_up"


def test_the_admin_shows_the_outbox_without_bodies(smtp, zoe, organiser, client):
    queue_mail(zoe, "Invitation", "key=secret", kind="invitation")
    client.force_login(organiser)
    for path in ("/admin/accounts/mail/", f"/admin/accounts/mail/{Mail.objects.get().id}/change/"):
        shown = client.get(path).content
        assert b"Invitation" in shown
        assert b"key=secret" not in shown


def test_the_mail_settings_are_read_or_refused_by_name(monkeypatch):
    monkeypatch.setenv("EMAIL_URL", "smtp+tls://me%40example.org:p%2Fw@mail.example.org")
    server = environment.mail_server()
    assert [server[name] for name in ("port", "username", "password", "use_tls")] == [
        587,
        "me@example.org",
        "p/w",
        True,
    ]
    with pytest.raises(ImproperlyConfigured, match="TONGIST_MAIL_FROM"):
        environment.mail_from()
    monkeypatch.setenv("EMAIL_URL", "mail.example.org")
    with pytest.raises(ImproperlyConfigured, match="EMAIL_URL must look like"):
        environment.mail_server()
