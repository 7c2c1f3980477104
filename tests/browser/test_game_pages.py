"""The table in each of its states, and the pages around it, as axe-core and a small phone find them."""

import os

from playwright.sync_api import expect

from games.engine.cards import ORDINARY_SUIT
from games.models import Review
from games.services import clocks, officiating, reading, reviews, rulings
from tests.browser.test_phone import CUT_HEADINGS
from tests.browser.test_table import PATIENCE
from tests.games.playing import move, new_game, play_round, ready, state_of
from tests.support.axe import serious_violations
from tongist.accounts.services import create_account
from tongist.core.models import Note

RULES = {"jokers": 1, "power_cards": ["POISON", "REVERSE"], "max_rounds": 1, "turn_seconds": 3000}
SIZES = ({"width": 1280, "height": 800}, {"width": 320, "height": 568})
# A finished trick then stays on the felt until something is pressed.
HOLD_TRICKS = """
((real) => { setTimeout = (f, ms, ...more) => ms === 3000 || real(f, ms, ...more) })(setTimeout)"""


def tour(page, url, client):
    """Yields the name of each state once the page shows it. It reads no words, so any language will do."""
    ada, ben, cy, referee = map(create_account, ("ada", "ben", "cy", "rita"))
    client.force_login(ada)
    page.context.add_cookies(
        [{"name": name, "value": one.value, "url": url} for name, one in client.cookies.items()]
    )
    page.add_init_script(HOLD_TRICKS)
    game = new_game(ada, ben, cy, **RULES)

    def play(player, face_down=False):
        moves = reading.view_for(player, state_of(game))["you"]["legal_moves"]
        card = next(one["card"] for one in moves if one["type"] == "play" and one["card"] in ORDINARY_SUIT)
        move(game, player, type="play", card=card, claim=card if face_down else None)

    def catch_up():
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        expect(page.locator("#live")).to_have_attribute("data-seq", str(state_of(game).seq), **PATIENCE)

    page.goto(f"{url}/rules/")
    yield "rules"
    page.goto(f"{url}/games/new/")
    page.locator("summary").click()
    page.locator("[name=players]").fill("nobody")
    page.locator("[name=tokens]").fill("99")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    yield "new-game"

    page.goto(f"{url}/games/{game.id}/")
    catch_up()
    yield "invited"
    ready(game, ada, ben, cy)
    play(ben, face_down=True)
    catch_up()
    yield "out-of-turn"
    play(cy, face_down=True)
    move(game, ada, type="swap", card=state_of(game).holdings[0].hand[0])
    catch_up()
    page.locator(".playable").last.click()
    yield "on-turn"
    page.locator("[data-key=challenge]").click()
    yield "challenging"
    move(game, ada, type="challenge", target=2)
    play(ada)
    catch_up()
    yield "trick-won"
    officiating.pause(game.id, referee)
    catch_up()
    page.locator("[data-key=play]").click(force=True)
    yield "paused"
    page.locator("#resign").click()
    yield "resigning"
    page.keyboard.press("Escape")
    officiating.resume(game.id, referee)
    move(game, cy, type="resign")
    play_round(game)
    clocks.score_round(game.id)
    catch_up()
    page.locator("[data-key=round-1]").click()
    expect(page.locator("#seal")).to_have_attribute("data-state", "sealed", **PATIENCE)
    yield "score-sheet"
    page.reload()
    expect(page.locator("#seal")).to_have_attribute("data-state", "sealed", **PATIENCE)
    yield "places"

    while not Review.objects.exists():
        reviews.work_on(game.id)
    page.goto(f"{url}/games/{game.id}/replay/?seq=10")
    expect(page.locator("#review figure").first).to_be_visible(**PATIENCE)
    yield "replay"
    page.keyboard.press("]")
    expect(page.locator(".score-sheet").first).to_be_visible(**PATIENCE)
    yield "replay-scored"

    rulings.rule(game.id, referee, "replay", {}, Note(salt="salt", text="A slip."))
    page.context.clear_cookies()
    page.goto(f"{url}/games/{game.id}/")
    catch_up()
    yield "set-aside-to-a-visitor"


def test_every_state_is_accessible_and_fits_a_wide_and_a_narrow_window(page, live_server, client):
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    for state in tour(page, live_server.url, client):
        for size in SIZES:
            page.set_viewport_size(size)
            page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
            label = f"{state}-{size['width']}"
            if folder := os.environ.get("TONGIST_TEST_PICTURES"):
                page.screenshot(path=f"{folder}/{label}.png", full_page=True)
            too_wide = page.evaluate("document.documentElement.scrollWidth > innerWidth")
            found = [*serious_violations(page), *page.evaluate(CUT_HEADINGS), *["too wide"] * too_wide]
            faults += [f"{label}: {fault}" for fault in found]
    page.close()
    assert faults == []
