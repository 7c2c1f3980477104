"""The page's own check of a game, against a server that lies and one that only seems to."""

import json
import os
from copy import deepcopy
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from playwright.sync_api import expect

from games.audit.reader import canonical
from games.engine import chain
from games.services import clocks, rulings
from tests.browser.test_phone import PHONE, assert_fits, named
from tests.browser.test_table import PATIENCE, Player
from tests.games.playing import move, new_game, play_round, state_of
from tests.support.axe import serious_violations
from tests.tournaments.events import SWISS, Event
from tongist.accounts.services import create_account
from tongist.core.keys import signing
from tongist.core.keys.signatures import fingerprint
from tongist.core.models import Note

NO_ED25519 = """
const real = SubtleCrypto.prototype.importKey;
SubtleCrypto.prototype.importKey = function (...given) {
  if (given[2].name !== "Ed25519") return real.apply(this, given);
  return Promise.reject(new DOMException("Unknown", "NotSupportedError"));
};
"""
# Far more than the page may keep, in games that were only watched.
CLUTTER = """() => {
  for (let at = 0; at < 150; at++) localStorage.setItem(`tongist:evidence:${at}`, `{"at": ${9e12 + at}}`);
}"""


def forged(record, change=lambda record: None, key=None):
    """Changed, and then chained and signed again, as whoever holds the key could."""
    record, previous = deepcopy(record), ""
    change(record)
    for event in record["events"]:
        del event["hash"]
        previous = event["hash"] = chain.next_hash(
            bytes.fromhex(record["secret"]), previous, canonical(event)
        )
    message = chain.record_message(record["game"], len(record["events"]), previous)
    if key:
        public, signature = key.public_key().public_bytes_raw().hex(), key.sign(message.encode()).hex()
    else:
        public, signature = signing.key_and_signature(message)
    return record | {"public_key": public, "signature": signature}


def data(record, type_, index=0):
    return [event["data"] for event in record["events"] if event["type"] == type_][index]


def lies_about(record):
    altered = deepcopy(record)
    data(altered, "trick_won")["points"] += 1
    return {
        "does not match its hash": altered,
        "signature is not valid": record | {"signature": "00" * 64},
        "which is not this server's": forged(record, key=Ed25519PrivateKey.generate()),
        "not the one that the server committed to": forged(record, lambda it: it.update(secret="11" * 32)),
        "Deal 2 is not": forged(record, lambda it: data(it, "round_dealt", 1)["hands"].reverse()),
        "left out the random text": forged(record, lambda it: data(it, "seat_ready", 1).update(entropy="")),
        "stops before the end": forged(record, lambda it: it["events"].pop()),
        "places that this page": forged(record, lambda it: data(it, "game_finished")["places"].reverse()),
        "not a whole record": {"events": "none"},
        "a move was changed or lost": forged(record, lambda it: data(it, "card_played").update(by="clock")),
    }


def saved(page, name):
    with page.expect_download() as download:
        page.get_by_text(name, exact=True).click()
    return download.value.path()


def picture(page, label):
    if folder := os.environ.get("TONGIST_TEST_PICTURES"):
        page.screenshot(path=f"{folder}/{label}.png", full_page=True)
    assert page.evaluate("document.documentElement.scrollWidth - innerWidth") == 0, label
    assert serious_violations(page) == [], label


def test_the_table_seals_an_honest_game_and_catches_each_lie(
    browser, live_server, api, settings, tmp_path, verify
):
    settings.DATA_DIR = tmp_path
    account, ben, referee = named([create_account(name) for name in ("ada", "ben", "rita")])
    game = new_game(account, ben, target_score=2000, jokers=2, power_cards=["POISON"])
    move(game, ben, type="ready", entropy="fromben")
    ada = Player(browser, f"{live_server.url}/games/{game.id}/", "ada", **PHONE)
    page, first_key = ada.page, signing.public_key()

    def shows(state, words):
        expect(page.locator("#seal")).to_have_attribute("data-state", state, **PATIENCE)
        ada.sees("#proof", words)

    ada.sees("#proof-kept", fingerprint(first_key))
    page.evaluate(CLUTTER)
    ada.button("Take your seat").click()
    ada.sees("#proof-kept", "1 receipt")
    assert page.evaluate("localStorage.length") <= 101
    play_round(game)
    clocks.score_round(game.id)
    signing.rotate()
    page.reload()

    # Neither the new key nor a lost answer is a lie.
    page.route("**/record/*", lambda route: route.abort())
    ada.button("Resign…").click()
    page.locator("#really-resign").click()
    shows("unchecked", "will keep trying")
    page.unroute("**/record/*")
    shows("sealed", "agrees with your 2 receipts")
    for words in ("2 deals", "own random text", "before the deal", "It has replaced", "each move was legal"):
        ada.sees("#proof", words)
    page.evaluate("scrollTo(0, 0)")
    assert_fits(page, "sealed")
    expect(page.locator("#seal")).to_be_in_viewport(ratio=0.99)
    picture(page, "sealed-whole")

    record = api().get(f"/api/v1/games/{game.id}/record/").json()
    for words, lie in lies_about(record).items():
        page.route("**/record/*", lambda route, _, lie=lie: route.fulfill(json=lie))
        page.reload()
        shows("alarm", words)
    expect(page.locator("#proof-title")).to_be_in_viewport()
    picture(page, "alarm")
    assert json.loads(saved(page, "Download the record").read_text()) == lie
    receipts = ["--receipt", str(saved(page, "Download your receipts"))]
    keys = ["--public-key", first_key, "--public-key", signing.public_key()]
    assert verify(record, *receipts, *keys)[0] == 0
    status, said = verify(lie, *receipts, *keys)
    assert (status, "does not hold" in said) == (1, True)
    page.unroute("**/record/*")

    # Nor is a ruling after the end.
    page.reload()
    shows("sealed", f"{state_of(game).seq} events")
    rulings.rule(game.id, referee, "set_places", {"places": [1, 2]}, Note(salt="salt", text="A slip."))
    ada.wake()
    shows("sealed", f"{state_of(game).seq} events")

    page.add_init_script(NO_ED25519)
    page.reload()
    shows("partial", "this browser has no Ed25519")
    page.add_init_script("delete Crypto.prototype.subtle")
    page.reload()
    shows("unchecked", "plain http")
    assert json.loads(saved(page, "Download the record").read_text())["game"] == str(game.id)
    assert len(json.loads(saved(page, "Download your receipts").read_text())) == 2
    assert ada.complaints == []
    page.close()


def test_a_tournaments_page_keeps_heads_which_a_file_is_checked_against(
    browser, live_server, api, run_tasks, organiser
):
    cup = Event(api, run_tasks, organiser, [{**SWISS, "rounds": 1}], 4).start()
    page, heads = browser.new_context(**PHONE).new_page(), [cup.get("head/").json()]
    page.goto(f"{live_server.url}/tournaments/{cup.id}/history/")
    expect(page.locator("#proof-kept")).to_contain_text("1 signed head", **PATIENCE)
    cup.do("penalties/", entry=cup.entry_id("p01"), points=1, reason="Late")
    cup.play_to_the_end()
    heads.append(cup.get("head/").json())
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(page.locator("#proof-kept")).to_contain_text("2 signed heads", **PATIENCE)
    picture(page, "history")
    page.reload()
    kept = saved(page, "Download your heads and receipts")
    assert json.loads(Path(kept).read_text()) == heads

    # A big proof is not ready at once.
    page.route("**/proof/", lambda route: route.fulfill(status=202, json={}), times=1)
    proof = saved(page, "Download the whole proof")

    def two_faced(route):
        answer = route.fetch()
        route.fulfill(response=answer, body=answer.text().replace(heads[-1]["hash"], "0" * 64))

    expect(page.locator("#two-histories")).to_be_hidden()
    other = heads[-1] | {"hash": "1" * 64}
    page.evaluate("(head) => (document.querySelector('#tournament').dataset.head = head)", json.dumps(other))
    expect(page.locator("#two-histories")).to_be_visible()
    assert other in json.loads(saved(page, "Download your heads and receipts").read_text())
    page.evaluate("localStorage.clear()")
    page.reload()
    expect(page.locator("#proof-kept")).to_contain_text("1 signed head", **PATIENCE)
    expect(page.locator("#two-histories")).to_be_hidden()
    page.route("**/history/", two_faced, times=1)
    page.reload()
    expect(page.locator("#two-histories")).to_be_visible(**PATIENCE)

    page.get_by_role("link", name="Check a file").click()
    page.locator("#file").set_input_files(proof)
    page.locator("#receipts").set_input_files(kept)
    page.get_by_role("button", name="Check").click(**PATIENCE)
    expect(page.locator("#verdict")).to_have_attribute("data-outcome", "holds", **PATIENCE)
    picture(page, "check")
    page.close()
