"""A slow network, and an impatient thumb: the browser drops the first answer, with its cookies."""

import threading

from playwright.sync_api import expect

from tests.browser.relay import Relay
from tests.support.processes import PATIENCE_SECONDS

PASSWORD = "seven of hearts"


class SlowNetwork:
    """The server answers a first press, but that is held up until the second press has been answered."""

    def __init__(self, transport):
        self.transport, self.posts = transport, 0
        self.first_answered, self.second_answered = threading.Semaphore(0), threading.Semaphore(0)

    def handle_request(self, request):
        answer = self.transport.handle_request(request)
        if request.method == "POST":
            self.posts += 1
            if self.posts % 2:
                self.first_answered.release()
                self.second_answered.acquire(timeout=PATIENCE_SECONDS)
            else:
                self.second_answered.release()
        return answer


def test_each_double_tap_ends_where_one_tap_would(embedded_installation, browser):
    page = browser.new_page(viewport={"width": 375, "height": 553}, has_touch=True)

    def tap_twice(button):
        button.scroll_into_view_if_needed()
        box = button.bounding_box()
        middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        with page.expect_event("load"):
            page.touchscreen.tap(*middle)
            assert network.first_answered.acquire(timeout=PATIENCE_SECONDS)
            page.touchscreen.tap(*middle)

    with Relay(embedded_installation.start()) as relay:
        network = relay.transport = SlowNetwork(relay.transport)
        send = page.locator("main form button").last
        page.goto(f"{relay.url}/signup/")
        page.fill("[name=username]", "kit")
        page.fill("[name=password]", PASSWORD)
        tap_twice(send)
        expect(page.get_by_role("button", name="Log out kit")).to_be_visible()

        page.goto(f"{relay.url}/tokens/")
        tap_twice(send)
        with embedded_installation.client(page.inner_text(".secret")) as api:
            assert len(api.get("/api/v1/tokens/").json()["results"]) == 1

        page.goto(f"{relay.url}/details/erase/")
        page.fill("[name=password]", PASSWORD)
        tap_twice(send)
        expect(page.get_by_text("Your account is erased.")).to_be_visible()
        assert network.posts == 6
