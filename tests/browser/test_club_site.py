"""A club's own page, on another site, with embeds and a script of its own."""

import base64
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.journeys.players import Players
from tests.support.axe import serious_violations
from tests.tournaments.test_looks import flag, saved

NAMES = ["ada", "ben", "cyril", "Dee_of_the_very_long_name_indeed"]
PATIENCE_MS = 60_000
DENY_STORAGE = """if (self !== top) {
  const deny = () => { throw new DOMException("Denied", "SecurityError"); };
  for (const name of ["localStorage", "sessionStorage"]) Object.defineProperty(window, name, { get: deny });
  Object.defineProperty(document, "cookie", { get: deny, set: deny });
  window.BroadcastChannel = function () { deny(); };
}"""
READ = """async (api) => {
  const first = await fetch(`${api}standings/?limit=1`);
  const headers = { "If-None-Match": first.headers.get("ETag") };
  const again = await fetch(first.url, { headers, cache: "no-store" });
  const next = await (await fetch((await first.json()).next)).json();
  const stream = await fetch(`${api}stream/`, { headers: { "Last-Event-ID": "1" } });
  await stream.body.cancel();
  const refused = (options) => fetch(api, options).then(() => false, () => true);
  const refusals = await Promise.all([{ credentials: "include" }, { method: "PATCH" }].map(refused));
  return [again.status, next.results.length, stream.status, ...refusals];
}"""


@pytest.fixture
def club_site(tmp_path):
    """Publishes a page at `localhost`, which to a browser is another site than 127.0.0.1."""
    folder = tmp_path / "club"
    folder.mkdir()
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()

        def publish(html):
            (folder / "index.html").write_text(f"<!doctype html><body style='margin: 0'>{html}")
            return f"http://localhost:{server.server_port}/"

        yield publish
        server.shutdown()


def test_embeds_go_live_a_script_reads_and_other_pages_refuse_a_frame(
    embedded_installation, browser, club_site
):
    server, players = embedded_installation, Players(embedded_installation, NAMES)
    server.start()
    league = players.post("olga", "leagues/", {"name": "Harbour", "colour": "gold"})["id"]
    players.post("olga", f"leagues/{league}/logo/", {"file": base64.b64encode(saved(flag())).decode()})
    season = players.post("olga", f"leagues/{league}/seasons/", {"name": "Spring"})
    settings = {
        "name": "Harbour Cup",
        "division": season["divisions"][0]["id"],
        "stages": [{"format": "knockout", "table_size": 4}],
        "over_the_board": True,
    }
    cup = f"tournaments/{players.post('olga', 'tournaments/', settings)['id']}/"
    entries = [players.post(name, cup + "entries/", {"player": name})["id"] for name in NAMES]
    context = browser.new_context(viewport={"width": 320, "height": 3000}, timezone_id="Asia/Manila")
    context.add_init_script(DENY_STORAGE)
    page, errors = context.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))

    def sees(frame, text):
        expect(page.frame_locator("iframe").nth(frame).locator("body")).to_contain_text(
            text, timeout=PATIENCE_MS
        )

    page.goto(f"{server.url}/{cup}")
    page.get_by_role("link", name="Embed").click()
    page.get_by_role("button", name="Copy the code").click()
    expect(page.locator("#copied")).not_to_be_empty()
    assert serious_violations(page) == []
    code = page.get_by_label("The code").input_value()
    frames = [
        code,
        code.replace("standings", "fixtures"),
        code.replace("standings", "bracket"),
        code.replace("<iframe", '<iframe sandbox="allow-scripts"'),
        code.replace(f"{cup}standings/", f"seasons/{season['id']}/"),
        code.replace(f"embed/{cup}standings/", cup),
    ]
    page.goto(club_site("".join(frames)))
    for frame in (0, 3):
        sees(frame, "4 entries")
    sees(2, "No bracket")

    players.post("olga", cup + "start/")
    sees(1, "Round 1")
    (table,) = players.get("olga", cup + "tables/")["results"]
    results = [{"entry": entry, "place": place} for place, entry in enumerate(entries, start=1)]
    players.post(
        "olga", f"{cup}tables/{table['id']}/result/", {"source": "over_the_board", "results": results}
    )
    for frame in range(4):
        sees(frame, "Won by ada")
    assert page.evaluate(READ, f"{server.url}/api/v1/{cup}") == [304, 1, 200, True, True]

    *embeds, refused = (element.content_frame() for element in page.query_selector_all("iframe"))
    del embeds[3]  # It may be reloading.
    assert "Harbour Cup" not in refused.content()
    for embed in embeds:
        assert embed.evaluate("document.documentElement.scrollWidth <= innerWidth"), embed.url
        assert embed.evaluate("document.querySelector('.club-logo').naturalWidth") == 40
        assert "zone=Asia%2FManila" in embed.evaluate("location.search")
    with context.expect_page() as opened:
        embeds[0].get_by_role("link", name="Harbour Cup").click()
    expect(opened.value).to_have_url(f"{server.url}/{cup}")
    sees(4, "87.50")
    page.goto(f"{server.url}/embed/{cup}standings/")
    assert serious_violations(page) == []
    assert errors == []
