"""An account's language: choosing it, and the mail that follows it."""

import json
from io import BytesIO

import pytest
from django.contrib.admin.models import LogEntry
from django.test import Client
from django.utils.translation import gettext, gettext_lazy

from tongist.accounts.models import User
from tongist.accounts.services import (
    change_profile,
    create_account,
    issue_token,
    make_login_link,
    subscriptions,
)
from tongist.accounts.services.erasure import erase
from tongist.accounts.services.export import write_export
from tongist.accounts.services.notices import Notice, emit
from tongist.core import languages

ME = "/api/v1/me/"
PASSWORD = "hearts were led"
SPANISH = {"Accept-Language": "es-MX,en;q=0.5"}


@pytest.fixture
def zoe(db):
    return create_account("zoe", email="zoe@example.org", password=PASSWORD)


def in_spanish(message):
    with languages.override("es"):
        return gettext(message)


@pytest.mark.parametrize("none", ["", None])
def test_it_is_chosen_kept_and_taken_away_over_rest(api, zoe, none):
    assert api(zoe).patch(ME, {"language": "ES-mx"}).json()["language"] == "es"
    assert api(zoe).patch(ME, {"display_name": "Zoë"}).json()["language"] == "es"
    assert api(zoe).patch(ME, {"language": none}).json()["language"] == ""


@pytest.mark.parametrize("language", ["tlh", 5, "e" * 65])
def test_one_that_is_not_on_offer_is_refused_and_changes_nothing(api, zoe, language):
    answer = api(zoe).patch(ME, {"language": language, "display_name": "Zoë"})
    assert (answer.status_code, answer.json()["field"]) == (400, "language")
    assert User.objects.get().display_name == ""


@pytest.mark.parametrize(("was", "chosen", "browser"), [("", "es", "en"), ("fil", "", "es")])
def test_the_page_after_saving_is_in_the_new_language(zoe, was, chosen, browser):
    change_profile(zoe, language=was)
    client = Client(headers={"Accept-Language": browser})
    client.force_login(zoe)
    page = client.post("/details/", {"email": zoe.email, "language": chosen}, follow=True).text
    assert '<html lang="es"' in page
    assert in_spanish("Your details are saved.") in page
    assert User.objects.get().mail_language == "es"


def test_the_first_mail_after_signing_up_is_in_the_browsers_language(db, smtp, run_tasks):
    details = {"username": "ana", "password": PASSWORD, "email": "ana@example.org"}
    Client(headers=SPANISH).post("/signup/", details)
    run_tasks()
    (message,) = smtp.take()
    assert message["Content-Language"] == "es"
    assert message["Subject"] == in_spanish("Confirm your address for Tongist")


def test_a_mail_keeps_one_language_though_the_account_changes_its_own_meanwhile(smtp, zoe, run_tasks):
    change_profile(zoe, language="es")
    emit([Notice(zoe, "turn", gettext_lazy("Yes"), gettext_lazy("Monday"))])
    change_profile(zoe, language="fil")
    run_tasks()
    (message,) = smtp.take()
    assert (message["Content-Language"], message["Subject"]) == ("es", "Sí")
    footer = in_spanish("To stop mail about {topic}:").format(topic=in_spanish("your turn in a slow game"))
    assert footer in message.get_content()


def test_a_language_that_is_no_longer_on_offer_gives_english_mail():
    assert User(language="tlh").mail_language == "en"


def test_the_pages_of_a_link_follow_the_account_that_it_is_for(zoe, client):
    change_profile(zoe, language="es")
    for link in (make_login_link(zoe, "http://testserver"), subscriptions.unsubscribe_link(zoe, "turn")):
        assert '<html lang="es"' in client.get(link).text


def test_both_languages_are_exported_and_erased(zoe):
    Client(headers=SPANISH).post("/login/", {"username": "zoe", "password": PASSWORD})
    change_profile(zoe, language="fil")
    write_export(zoe, file := BytesIO())
    own = json.loads(file.getvalue())["account"]
    assert (own["language"], own["browser_language"]) == ("fil", "es")
    erased = erase(zoe, zoe)
    assert (erased.language, erased.browser_language) == ("", "")


def test_the_admins_log_is_stored_in_english_and_so_is_reached_by_erasure(zoe, client):
    boss = create_account("boss", organiser=True)
    change_profile(boss, language="es")
    client.force_login(boss)
    token, _ = issue_token(zoe, "laptop")
    client.post(f"/admin/accounts/token/{token.id}/delete/", {"post": "yes"})
    client.post("/admin/accounts/user/", {"action": "make_login_links", "_selected_action": zoe.id})
    stored = set(LogEntry.objects.values_list("object_repr", "change_message"))
    assert stored == {("laptop of zoe", ""), ("zoe", "Made a login link.")}
    assert in_spanish("Made a login link.") in client.get(f"/admin/accounts/user/{zoe.id}/history/").text
    erase(boss, zoe)
    assert not LogEntry.objects.exists()


def test_mail_about_an_account_follows_it_and_not_whoever_asks(smtp, zoe):
    Client(headers=SPANISH).post("/password-reset/", {"account": "zoe"})
    mail = zoe.mail.get()
    assert (mail.subject, mail.body[:13], mail.language) == (
        "Reset your Tongist password",
        "Someone asked",
        "en",
    )
