"""The pages that scripts draw or refresh, with the content policy off, so that it cannot hide a fault."""

import json
from pathlib import Path

from playwright.sync_api import expect

from tests.access.hostile import hostile
from tests.support.installation import Installation

PATIENCE = {"timeout": 60_000}
BUILD_THE_WORLD = """
import json
from tests.access.world import World
world = World()
print(json.dumps([vars(world.ids), world.tokens, world.sessions]))
"""
# Sees an element that is there for only a moment, too.
WATCH = """
window.injected = [];
window.evil = () => injected.push("a script ran");
new MutationObserver(() => {
  for (const found of document.querySelectorAll("evil, [evil], [onerror]")) injected.push(found.outerHTML);
}).observe(document, {subtree: true, childList: true, attributes: true});
"""


class Tab:
    def __init__(self, browser, server, session, path):
        context = browser.new_context(bypass_csp=True)
        context.add_cookies([{"name": "tongist_session", "value": session, "url": server.url}])
        context.add_init_script(WATCH)
        self.page, self.errors = context.new_page(), []
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.goto(server.url + path, **PATIENCE)

    def shows(self, text, within="body"):
        expect(self.page.locator(within)).to_contain_text(text, **PATIENCE)
        assert (self.page.evaluate("injected"), self.errors) == ([], []), self.page.url


def test_words_stay_text_as_pages_are_drawn_and_refreshed(tmp_path, browser):
    with Installation(tmp_path, PYTHONPATH=Path(__file__).parents[2]) as server:
        server.command("migrate")
        ids, tokens, sessions = json.loads(server.command("shell", "-c", BUILD_THE_WORLD).splitlines()[-1])
        server.start()
        cup, game = f"/tournaments/{ids['running']}/", f"/games/{ids['game']}/"

        def send(method, path, **body):
            with server.client(tokens["owner"]) as client:
                client.request(method, f"/api/v1{path}", json=body).raise_for_status()

        table = Tab(browser, server, sessions["player"], game)
        table.shows(hostile("Person"), "#live")
        home = Tab(browser, server, sessions["player"], "/")
        standings = Tab(browser, server, "", cup)
        room = Tab(browser, server, sessions["owner"], f"/admin/tournaments/tournament/{ids['running']}/")
        for tab in (standings, room):
            tab.shows(hostile("Entry"))

        send("PATCH", cup, name=hostile("Plate"))
        send("PATCH", f"{cup}entries/{ids['entry']}/", name=hostile("Renamed"))
        for tab in (standings, room):
            tab.shows(hostile("Renamed"))

        send("POST", game + "rulings/", kind="void_round", round=1, reason=hostile("Void"))
        table.shows("void")
        home.shows(hostile("Plate"))

        replay = Tab(browser, server, sessions["player"], game + "replay/")
        replay.shows(hostile("Complaint"))
        with server.client(tokens["player"]) as client:
            frames = client.get(f"/api/v1{game}replay/frames/").json()["results"]
        seq = next(frame["seq"] for frame in frames if "=Ruling " in json.dumps(frame))
        replay.page.goto(f"{server.url}{game}replay/?seq={seq}")
        replay.shows(hostile("Ruling"))

        # The watcher itself works.
        replay.page.evaluate("text => { document.body.innerHTML = text; }", hostile("Proof"))
        assert replay.page.evaluate("injected")
