"""The table on a small phone, and in an old browser."""

import os
import re

from playwright.sync_api import expect

from games.services import clocks, rulings
from tests.browser.test_table import PASSWORD, PATIENCE, Player
from tests.games.playing import move, new_game, play_round, stacked, started_game, state_of
from tests.support.axe import serious_violations
from tests.tournaments.events import Event
from tongist.accounts.services import create_account
from tongist.core.models import Note

# An iPhone SE, less Safari's bars.
PHONE = {"viewport": {"width": 375, "height": 553}, "has_touch": True}
NAMES = ["Ada Lovelace", "Ben", "Cyrille de la Fontaine-Duval", "Di", "Evangeline", "Flo"]
CUP = "The Riverside and District Winter Championship"
HANDS = [
    "AH AH 10C 10C JOKER 2S POISON",
    *(f"{rank}H {rank}H {rank}D {rank}D {rank}S {rank}S {rank}C" for rank in range(3, 8)),
]
LARGEST = {"decks": 2, "jokers": 4, "power_cards": ["POISON"], "turn_seconds": 86_400, "target_score": 2000}
CUT_HEADINGS = """() => [...document.querySelectorAll("#live :is(h2, h2 *, th, .score-table, #turn button)")]
    .filter((one) => one.clientWidth && one.scrollWidth > one.clientWidth).map((one) => one.textContent)"""
# What Safari 14.1 lacks, as far as a new browser can be made to forget it.
FORGET = """
for (const name of ["at", "findLast", "toSorted", "toReversed"]) delete Array.prototype[name];
for (const name of ["showModal", "close"]) delete HTMLDialogElement.prototype[name];
for (const name of ["BroadcastChannel", "TextDecoderStream", "Notification"]) delete window[name];
delete AbortSignal.timeout;
delete AbortSignal.prototype.reason;
"""


def named(accounts):
    accounts[0].set_password(PASSWORD)
    for account, name in zip(accounts, NAMES, strict=False):
        account.display_name = name
        account.save()
    return accounts


def assert_fits(page, label):
    if folder := os.environ.get("TONGIST_TEST_PICTURES"):
        page.screenshot(path=f"{folder}/{label}.png")
    for part in page.locator(".plate, .play .card, .claim, .hand button, #headline, #buttons button").all():
        expect(part, label).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("[scrollY, document.documentElement.scrollWidth - innerWidth]") == [0, 0], label
    assert page.evaluate(CUT_HEADINGS) == [], label


def test_a_whole_turn_fits_a_small_phone_at_every_size_of_table(
    browser, live_server, api, run_tasks, organiser
):
    ada = None
    for seats, teams in ((2, False), (3, False), (4, True), (5, False), (6, False), (6, True)):
        sides = seats // (1 + teams)
        stage = {"format": "swiss", "table_size": seats, "rounds": 1}
        cup = Event(
            api, run_tasks, organiser, [stage], sides, name=CUP, rules=LARGEST | {"teams": teams}
        ).start()
        with stacked(HANDS[:seats]):
            game = cup.deal("p01")
        accounts = named([seat.player for seat in game.seats.all()])
        for rank, other in enumerate(accounts[1:], 3):
            move(game, other, type="double_down")
            move(game, other, type="play", card=f"{rank}H", claim="10H")
        new_game(*accounts[:2])
        if ada:
            ada.page.context.close()
        ada = Player(browser, f"{live_server.url}/games/{game.id}/", accounts[0].username, **PHONE)
        for above in ("#waiting-game", ".whereabouts"):
            expect(ada.page.locator(above)).to_be_in_viewport(**PATIENCE)
        ada.choose()
        assert_fits(ada.page, f"{seats}-seats-{teams}")
        assert ada.page.locator(".play .card").first.bounding_box()["height"] >= 60
    assert serious_violations(ada.page) == []

    ada.button("Challenge…").click()
    expect(ada.page.locator("#picker .options button")).to_have_count(4)
    assert_fits(ada.page, "picker")
    ada.button("Evangeline, who claims 10 of Hearts").click()
    ada.sees("#hint", "You caught a lie, for 5 points: it was 6")
    ada.page.set_viewport_size({"width": 667, "height": 375})
    ada.page.reload()
    ada.choose()
    assert_fits(ada.page, "sideways")
    ada.page.set_viewport_size(PHONE["viewport"])
    ada.button("Play").click()
    ada.sees("#last-trick", "won")
    ada.choose()
    assert_fits(ada.page, "next-trick")
    assert ada.complaints == []
    ada.page.close()


def test_an_old_browser_plays_and_a_button_acts_only_on_what_is_shown(browser, live_server):
    account, ben, referee = named([create_account(name) for name in ("ada", "ben", "rita")])
    offered = new_game(ben, account)
    game = started_game(
        account, ben, hands=["3H 4H 5H 3C 4C 5C 6C", "7H 8H 9H 3D 4D 5D 6D"], target_score=2000
    )
    ada = Player(browser, f"{live_server.url}/games/{offered.id}/", "ada", **PHONE)
    page = ada.page
    ada.button("Decline").dblclick()
    ada.sees("#hint", "You declined the game.")

    page.add_init_script(FORGET)
    move(game, ben, type="play", card="7H")
    page.goto(f"{live_server.url}/games/{game.id}/")
    drawn = state_of(game).draw_pile[0]
    ada.choose(among=["5H"])
    ada.button("Swap").click()
    expect(page.locator(".hand > :has(.drawn) [data-card]")).to_have_attribute("data-card", drawn, **PATIENCE)
    ada.sees("#hint", "You swapped 5")
    assert_fits(page, "swapped")

    # The trick is won and the next is led, while the felt still holds the first. Its timer never fires.
    page.evaluate(
        "((real) => { setTimeout = (f, ms, ...more) => ms === 3000 || real(f, ms, ...more) })(setTimeout)"
    )
    move(game, account, type="play", card="3H")
    move(game, ben, type="play", card="8H", claim="8H")
    ada.wake()
    expect(page.get_by_role("group", name="The trick just won")).to_be_visible(**PATIENCE)
    ada.sees("#voice", "claiming 8 of Hearts")
    expect(page.locator("#buttons button:not([aria-disabled]), .drawn")).to_have_count(0)
    assert_fits(page, "held")
    seq = state_of(game).seq
    ada.button("Challenge").click(force=True)
    expect(page.locator(".trick").get_by_role("img", name="A face-down card")).to_be_visible()
    assert state_of(game).seq == seq
    ada.button("Challenge Ben").click()
    ada.sees("#hint", "Ben told the truth")

    play_round(game, lambda view, _: view["you"]["legal_moves"][0])
    clocks.score_round(game.id)
    ada.wake()
    ada.sees("#voice", "Round 1 was scored")
    ada.button("Double Down").click(force=True)
    expect(page.locator("#sheet .own .hint")).to_contain_text(re.compile(r"failed challenge\s.4"))
    expect(page.locator("#sheet .own")).not_to_contain_text("unspent")
    expect(page.locator("#buttons button:not([aria-disabled])")).to_have_count(0)
    assert_fits(page, "sheet")

    ada.button("Resign…").click()
    ada.button("Keep playing").click()
    expect(page.locator("#resigning")).to_be_hidden()
    expect(ada.button("Resign…")).to_be_focused()
    ada.button("Resign…").click()
    page.locator("#really-resign").click()
    ada.sees("#headline", "Ben won")
    rulings.rule(game.id, referee, "set_places", {"places": [1, 2]}, Note(salt="salt", text="A slip."))
    ada.sees("#headline", "You won")
    ada.sees("#hint", "A referee set the places")
    page.goto(f"{page.url}replay/?seq=6")
    expect(page.locator(".hand > :has(.drawn) [data-card]")).to_have_attribute("data-card", drawn, **PATIENCE)
    expect(page.locator("#script-failed")).to_have_count(0)
    assert ada.complaints == []

    for answer, words in (
        ({"status": 503}, "did not load"),
        ({"body": "/(?<?/", "content_type": "text/javascript"}, "Safari 14.1"),
    ):
        page.route("**/games/cards.js", lambda route, _, answer=answer: route.fulfill(**answer))
        page.goto(f"{live_server.url}/games/{game.id}/")
        ada.sees("#script-failed", words)
    page.unroute("**/games/cards.js")
    page.add_init_script("delete Intl.PluralRules")
    page.reload()
    ada.sees("#script-failed", "cannot run in this browser")
    page.close()
