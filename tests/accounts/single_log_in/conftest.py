import pytest
from django.contrib.auth import get_user
from django.test import Client

from tests.support.provider import running_provider
from tongist.accounts.services import create_account
from tongist.core import environment

PASSWORD = "hearts were led"
LINKING = "/details/login/"


@pytest.fixture(scope="package")
def running():
    with running_provider() as provider:
        yield provider


@pytest.fixture
def provider(running, db, settings, monkeypatch):
    for name, value in running.variables("https://testserver").items():
        monkeypatch.setenv(name, value)
    settings.OIDC = environment.oidc_provider()
    monkeypatch.setattr("tongist.accounts.services.provider._rests_until", 0.0)
    running.faults.clear()
    return running


class Browser(Client):
    def __init__(self, provider, **options):
        super().__init__(**{"wsgi.url_scheme": "https", "SERVER_PORT": "443"}, **options)
        self.provider = provider

    def generic(self, *arguments, **options):
        return super().generic(*arguments, **options | {"secure": True})

    @property
    def account(self):
        return get_user(self) if self.session.items() else None

    def way_back(self, subject, start="/sso/start/"):
        """The address at which the provider sends this browser back, once `subject` has logged in there."""
        return self.provider.answer(self.get(start)["Location"], sub=subject)

    def log_in_as(self, subject, start="/sso/start/"):
        return self.get(self.way_back(subject, start))

    def onward(self, page, **form):
        return self.post(page, form)["Refresh"].partition("url=")[2]

    def link(self, subject, **form):
        return self.log_in_as(subject, self.onward(LINKING, action="link", **form))


@pytest.fixture
def new_browser(provider):
    def make(account=None, **options):
        browser = Browser(provider, **options)
        if account:
            browser.force_login(account)
        return browser

    return make


@pytest.fixture
def visitor(new_browser):
    return new_browser()


@pytest.fixture
def zoe(db):
    return create_account("zoe", email="zoe@example.org", password=PASSWORD)
