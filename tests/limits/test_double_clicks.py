"""What a second press meets, and what is kept for it. tests/access tries one on every form."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from threading import Barrier

import httpx
import pytest
from django.conf import settings
from django.contrib.auth import get_user
from django.core.cache import cache
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.handlers.wsgi import WSGIHandler
from django.db import OperationalError, connection
from django.test import Client, RequestFactory
from django.utils import timezone

from games.models import Game
from games.web import friendly
from tests.access.table.pages import USUAL_RULES
from tests.tournaments.admin.desk import Desk, FormReader
from tests.tournaments.events import SWISS, Event
from tongist.accounts.models import User
from tongist.accounts.services import create_account
from tongist.core.http import submissions
from tongist.core.http.sent_forms import SentForm
from tongist.core.models import Submission
from tongist.core.serving import bridge, second_press

PASSWORD = "seven of hearts"
TOKEN = re.compile(r"<code[^>]*>(tg[\w-]{30,})")
committing = pytest.mark.django_db(transaction=True)


class Killed(BaseException):
    """Nothing in the server gets to tidy up after it."""


class Form:
    """A loaded page. Each press sends the cookies that it was loaded with."""

    def __init__(self, address, user=None, **values):
        self.address, self.client = address, Client(enforce_csrf_checks=True)
        if user:
            self.client.force_login(user)
        self.values = {name: it if isinstance(it, list | tuple) else str(it) for name, it in values.items()}
        self.load()

    def load(self):
        page = self.client.get(self.address).text
        self.values["csrfmiddlewaretoken"] = re.search(r'csrfmiddlewaretoken" value="(\w+)', page)[1]
        self.cookies = deepcopy(self.client.cookies)
        return self

    def press(self, follow=False, **changes):
        self.client = client = Client(enforce_csrf_checks=True, raise_request_exception=False)
        client.cookies = deepcopy(self.cookies)
        return client.post(self.address, self.values | changes, follow=follow)


@pytest.fixture
def new_game(ada, ben):
    return Form("/games/new/", ada, **USUAL_RULES | {"players": "ben", "bots": 0})


@pytest.fixture
def sign_up(db):
    return Form("/signup/", username="kit", password=PASSWORD)


def failing(error):
    def fail(*arguments, **options):
        raise error

    return fail


def test_the_second_click_swaps_nobody_back_whether_or_not_the_first_was_answered(api, run_tasks, organiser):
    cup = Event(api, run_tasks, organiser, [SWISS], 4, draft_rounds=True).start()
    before = cup.seating(1)
    desk = Desk(organiser).room(cup).click("Swap players")
    form = FormReader(desk.html).values | {
        "first": cup.entry_id(before[0][0]),
        "second": cup.entry_id(before[1][0]),
    }
    desk.client.post(desk.url, form)
    swapped = cup.seating(1)
    assert swapped != before

    cache.clear()  # Another process has none of this one's memory.
    desk.client.post(desk.url, form)
    assert cup.seating(1) == swapped

    Submission.objects.update(answer=None)  # As while the first is at work, or after its process died.
    assert "was sent already" in desk.client.post(desk.url, form, follow=True).text
    assert cup.seating(1) == swapped


def test_a_sign_up_ends_logged_in_whether_or_not_the_first_cookies_arrived(sign_up):
    first = sign_up.press()
    assert sign_up.press().headers["Location"] == first.url
    assert get_user(sign_up.client).username == "kit"

    sign_up.cookies = sign_up.client.cookies  # The old page is still shown, with a token that is now stale.
    assert sign_up.press().headers["Location"] == first.url
    assert get_user(sign_up.client).username == "kit"


def test_an_erasure_says_that_it_is_done(db):
    form = Form("/details/erase/", create_account("kit", password=PASSWORD), password=PASSWORD)
    form.press()
    assert "Your account is erased." in form.press(follow=True).text


def test_a_token_is_shown_again_only_to_the_browser_that_asked(ada, ben):
    form = Form("/tokens/", ada)
    token = TOKEN.search(form.press().text)[1]
    assert token in form.press().text
    own, other = form.cookies, Form("/tokens/", ben).cookies
    for name in (settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME):
        form.cookies = deepcopy(own)
        form.cookies[name] = other[name].value
        refused = form.press()
        assert (refused.status_code, token in refused.text) == (409, False)
    assert (ada.tokens.count(), ben.tokens.count()) == (1, 0)


def test_what_is_stored_shows_no_secret_and_tests_no_guess(sign_up):
    session = sign_up.press().cookies[settings.SESSION_COOKIE_NAME].value
    tokens = Form("/tokens/", User.objects.get())
    secrets = [PASSWORD, session, TOKEN.search(tokens.press().text)[1], sign_up.values["csrfmiddlewaretoken"]]
    stored = b"".join(f"{it.key}{it.browser}".encode() + it.answer for it in Submission.objects.all())
    assert [secret for secret in secrets if secret.encode() in stored] == []

    def key(**changes):
        request = RequestFactory().post("/signup/", sign_up.values | changes)
        request.COOKIES = {name: cookie.value for name, cookie in sign_up.cookies.items()}
        return SentForm(request).key.encode()

    assert key() in stored
    assert key(csrfmiddlewaretoken="w" * 64) not in stored


def test_a_file_is_part_of_its_form_and_can_still_be_read():
    def key(content):
        request = RequestFactory().post("/", {"file": SimpleUploadedFile("roster.csv", content)})
        request.COOKIES = {settings.CSRF_COOKIE_NAME: "w" * 32}
        found = SentForm(request).key
        assert request.FILES["file"].read() == content
        return found

    assert key(b"ada") == key(b"ada") != key(b"ben")


def test_a_refused_form_is_sent_again_corrected_or_once_its_cause_has_gone(new_game):
    assert new_game.press(players="cy").status_code == new_game.press(players="dee").status_code == 200
    assert not Submission.objects.exists()
    create_account("cy")
    assert new_game.press(players="cy").status_code == new_game.press().status_code == 302
    assert Game.objects.count() == 2


def test_a_form_that_is_loaded_anew_is_done_anew_and_outdates_the_earlier_answer(new_game):
    first, old_page = new_game.press(), dict(new_game.values)
    assert new_game.load().press().url != first.url
    assert "was sent already" in new_game.press(**old_page).text
    assert Game.objects.count() == 2


def test_forms_are_forgotten_in_time(new_game, sign_up):
    new_game.press()
    sign_up.press()
    Submission.objects.update(expires_at=timezone.now())
    new_game.press()
    assert (Game.objects.count(), Submission.objects.count()) == (2, 1)


@committing
@pytest.mark.parametrize("error", [OperationalError("gone"), Killed()])
def test_a_form_that_fails_before_its_commit_can_be_sent_again_at_once(new_game, monkeypatch, error):
    def open_and_fail(*arguments, opening=friendly.open_friendly):
        with submissions.write_transaction():
            opening(*arguments)
            raise error

    with monkeypatch.context() as patch:
        patch.setattr(friendly, "open_friendly", open_and_fail)
        try:
            assert new_game.press().status_code == 503
        except Killed:
            assert not Game.objects.exists()
    assert new_game.press().status_code == 302
    assert Game.objects.count() == 1


@committing
def test_a_form_that_fails_after_its_commit_is_not_done_again(new_game, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(friendly, "redirect", failing(OperationalError("gone")))
        assert new_game.press().status_code == 503
    assert "Check that it took effect" in new_game.press().text
    assert Game.objects.count() == 1


def test_an_answer_that_cannot_be_kept_is_still_given(ada, monkeypatch):
    monkeypatch.setattr(submissions.Attempt, "finish", failing(OperationalError("gone")))
    assert TOKEN.search(Form("/tokens/", ada).press().text)


@pytest.mark.parametrize("name", ["new_game", "sign_up"])
def test_a_press_that_set_out_before_the_first_committed_gets_its_answer(db, request, monkeypatch, name):
    """The second game is stopped as it writes. The second sign-up finds its name taken, and never writes."""
    form = request.getfixturevalue(name)
    first = form.press()
    monkeypatch.setattr(submissions, "find_recent", lambda key: None)
    assert form.press().headers["Location"] == first.url
    assert Game.objects.count() == (name == "new_game")


@committing
def test_presses_that_race_on_two_connections_make_one_game(new_game, monkeypatch):
    both_are_in = Barrier(2, timeout=30)

    def open_together(*arguments, opening=friendly.open_friendly):
        both_are_in.wait()
        return opening(*arguments)

    def press(_):
        try:
            return new_game.press().status_code
        finally:
            connection.close()

    monkeypatch.setattr(friendly, "open_friendly", open_together)
    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(press, range(2))) in ([302, 302], [302, 409])  # No server is here to wait.
    assert new_game.press().headers["Location"] == f"/games/{Game.objects.get().id}/"


@committing
def test_presses_wait_for_another_process_without_a_thread_and_not_for_ever(new_game, monkeypatch):
    first, answer = new_game.press(), Submission.objects.get().answer
    Submission.objects.update(answer=None)
    django = WSGIHandler()

    def handler(environ, start_response):
        try:
            return django(environ, start_response)
        finally:
            connection.close()

    def finish():
        Submission.objects.update(answer=answer)
        connection.close()

    async def press_and_browse():
        cookies = {name: cookie.value for name, cookie in new_game.cookies.items()}
        transport = httpx.ASGITransport(bridge.WSGIBridge(handler))
        async with httpx.AsyncClient(
            transport=transport, base_url="http://localhost", cookies=cookies
        ) as web:
            monkeypatch.setattr(second_press, "PAUSES", [0, 0])
            assert (await web.post(new_game.address, data=new_game.values)).status_code == 409

            monkeypatch.setattr(second_press, "PAUSES", [0.1] * 300)
            presses = [
                asyncio.create_task(web.post(new_game.address, data=new_game.values)) for _ in range(5)
            ]
            for _ in range(3):
                assert (await web.get("/leagues/")).status_code == 200
            assert not any(press.done() for press in presses)
            await asyncio.to_thread(finish)
            return [response.headers["Location"] for response in await asyncio.gather(*presses)]

    assert asyncio.run(press_and_browse()) == [first.url] * 5
