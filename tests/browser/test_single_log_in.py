"""People on phones log in through a real provider, which is down when the server starts."""

import re

import flask
from playwright.sync_api import expect

from tests.support.axe import serious_violations
from tests.support.processes import PATIENCE_SECONDS
from tests.support.provider import running_provider

PASSWORD = "hearts were led"
BUTTON = "Continue with Club ID"


def test_a_club_uses_its_own_log_in(embedded_installation, browser, tmp_path):
    site, sent_back = embedded_installation, []

    def phone():
        page = browser.new_page(viewport={"width": 375, "height": 553}, base_url=site.url)
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.route("https://**", lambda route: route.abort())  # The provider's page names a style sheet.
        page.on("request", lambda request: sent_back.extend(re.findall(r"[?&]code=(\w+)", request.url)))
        return page

    def sees(page, words):
        page.get_by_text(words).first.wait_for()
        page.wait_for_load_state()
        page.screenshot(path=tmp_path / f"{words}.png", full_page=True)
        assert page.evaluate("document.documentElement.scrollWidth") == 375

    def at_the_provider(page, subject):
        page.get_by_placeholder("sub").fill(subject)
        page.get_by_role("button", name="Authorize").click()

    with running_provider() as provider:
        provider.faults["/.well-known/openid-configuration"] = lambda answer: flask.Response("Down", 502)
        provider.knows("a-1", preferred_username="ana", name="Ana Cruz")
        site.environment |= provider.variables(site.url) | {"TONGIST_LOG_LEVEL": "debug"}
        web = site.start().processes["web"]
        invitation = web.wait_until(lambda: re.search(r"http\S+key=\S+", site.log), "the first link")[0]

        ana = phone()
        ana.goto("/rules/")
        ana.get_by_role("link", name="Log in").click()
        sees(ana, "New here")
        ana.get_by_role("link", name=BUTTON).click()
        sees(ana, "Club ID is not answering")
        assert serious_violations(ana) == []
        provider.faults.clear()
        ana.get_by_role("link", name=BUTTON).dblclick()
        at_the_provider(ana, "a-1")
        expect(ana).to_have_url(f"{site.url}/rules/")
        ana.get_by_text("with the username ana").wait_for()
        ana.goto("/details/password/")
        sees(ana, "You can then log in with either")

        zoe = phone()
        zoe.goto("/signup/")
        zoe.get_by_label("Username").fill("zoe")
        zoe.get_by_label("Password", exact=True).fill(PASSWORD)
        zoe.get_by_role("button", name="Create my account").click()
        zoe.get_by_role("link", name="Change details").click()
        sees(zoe, "Language")
        zoe.get_by_role("link", name="Single log-in").click()
        sees(zoe, "to your log-in at Club ID")
        zoe.get_by_role("button", name="Link to Club ID").dblclick()
        zoe.get_by_role("button", name="Deny").click()
        sees(zoe, "cancelled or refused")
        zoe.get_by_role("link", name="Single log-in").click()
        zoe.get_by_role("button", name="Link to Club ID").click()
        at_the_provider(zoe, "zoe.with.a.rather.long.address@mail.example.org")
        sees(zoe, "Unlink it")
        assert serious_violations(zoe) == []
        zoe.get_by_role("link", name="Change your password").click()
        sees(zoe, "Keep logging in with Club ID")

        organiser = phone()
        organiser.goto(invitation)
        sees(organiser, "Or do without a password")
        organiser.get_by_role("button", name=BUTTON).click()
        at_the_provider(organiser, "o-1")
        expect(organiser).to_have_url(f"{site.url}/admin/")
        organiser.context.clear_cookies()
        organiser.goto("/admin/accounts/user/")
        sees(organiser, BUTTON)
        organiser.get_by_role("link", name=BUTTON).click()
        at_the_provider(organiser, "o-1")
        expect(organiser).to_have_url(f"{site.url}/admin/accounts/user/")

    assert len(sent_back) == 4
    assert not any(
        secret in site.log for secret in [*sent_back, site.environment["TONGIST_OIDC_CLIENT_SECRET"]]
    )
