"""A player on a phone takes their account back from someone who has had its password."""

import re

from playwright.sync_api import expect

from tests.support.axe import serious_violations
from tests.support.processes import PATIENCE_SECONDS

OLD, NEW, NEWER = "hearts were led", "spades were cut", "clubs were long"
HOME, AWAY = "zoe.with.a.rather.long.address@mail.example.org", "other@example.org"
ME = "/api/v1/me/"


def test_an_account_is_taken_back(installation, travel, mail_server, browser, tmp_path):
    installation.environment |= mail_server.variables(installation.url)
    web = installation.start().processes["web"]
    page = browser.new_page(viewport={"width": 375, "height": 553}, base_url=installation.url)
    page.set_default_timeout(PATIENCE_SECONDS * 1000)

    def mail(to, subject):
        def arrived():
            return [one for one in mail_server.messages if one["To"] == to and subject in one["Subject"]]

        (message,) = web.wait_until(arrived, f"mail to {to} about {subject}")
        mail_server.messages.remove(message)
        return message.get_content()

    def link(to, subject):
        return re.search(r"http\S+", mail(to, subject))[0]

    def fill(fields, button):
        for label, value in fields.items():
            page.get_by_label(re.compile(label)).fill(value)
        page.get_by_role("button", name=button).click()

    def sees(words):
        page.get_by_text(words).first.wait_for()
        page.wait_for_load_state()
        page.screenshot(path=tmp_path / f"{words}.png", full_page=True)
        assert page.evaluate("document.documentElement.scrollWidth") == 375

    def status_of(token):
        with installation.client(token) as client:
            return client.get(ME).status_code

    def ask_for_a_reset():
        page.goto("/password-reset/")
        fill({"address or username": "zoe"}, "Send me a link")
        return link(HOME, "Reset")

    page.goto("/rules/")
    page.get_by_role("link", name="Log in").click()
    page.get_by_role("link", name="Sign up").click()
    fill({"^Username": HOME, "^Password": OLD, "^E-mail": HOME}, "Create my account")
    sees("Everyone can see a username")
    fill({"^Username": "zoe", "^Password": OLD}, "Create my account")
    expect(page).to_have_url(f"{installation.url}/rules/")

    # Three weeks on, her link has lapsed, and so has her session.
    lapsed = link(HOME, "Confirm")
    travel.jump(weeks=3)
    page.goto(lapsed)
    sees("This link does not work")
    page.get_by_role("link", name="Ask for a new link").click()
    fill({"^Username or": HOME, "^Password": OLD}, "Log in")
    sees("is not confirmed")
    page.get_by_role("button", name="Send the link again").click()
    page.goto(link(HOME, "Confirm"))
    sees("will then go to")
    fill({"Your password": OLD}, "Confirm")
    sees("Your address is confirmed")

    with installation.client() as client:
        bot, stolen = (
            client.post("/api/v1/login/", json={"username": "zoe", "password": OLD, "token_name": name})
            .raise_for_status()
            .json()["token"]
            for name in ("my bot", "log-in")
        )
    with installation.client(stolen) as intruder:
        assert intruder.patch(ME, json={"email": AWAY}).status_code == 200
        assert AWAY in mail(HOME, "being changed")
        pending = link(AWAY, "Confirm")

        lapsed = ask_for_a_reset()
        travel.jump(minutes=61)
        page.goto(lapsed)
        sees("A password reset lasts an hour")
        page.goto(ask_for_a_reset())
        sees("revokes every API token")
        assert serious_violations(page) == []
        with intruder.stream("GET", ME + "stream/") as stream:
            assert stream.status_code == 200
            page.get_by_label("my bot").check()
            fill({"^New password:?$": NEW, "confirmation": NEW}, "Save and log in")
            sees("Other browsers are logged out")
            for beats, _ in enumerate(stream.iter_lines()):
                assert beats < 20, "The intruder's stream is still open."

    assert (status_of(stolen), status_of(bot)) == (401, 200)
    assert "Tokens revoked: 1. Tokens kept: 1." in mail(HOME, "password was changed")
    assert page.goto(pending).status == 410

    page.goto("/")
    page.get_by_role("link", name="Change password").click()
    sees("Old password")
    fill({"^Old password": NEW, "^New password:?$": NEWER, "confirmation": NEWER}, "Change my password")
    sees("every token is revoked")
    assert status_of(bot) == 401
    assert not any(message["To"] == AWAY for message in mail_server.messages)
    assert pending.partition("key=")[2] not in installation.log
