"""A whole game with no pointer."""

import re

from playwright.sync_api import expect

from games.models import Game
from games.services import clocks
from tests.browser.test_table import PASSWORD, PATIENCE
from tests.games.playing import move, stacked, state_of
from tongist.accounts.services import create_account

HANDS = ["3C 9H 10H JH QH KH AH", "2H 3H 4H 5H 6H 7H 8H"]
MOST_TABS = 30
FAULT_OF_FOCUS = """() => {
    const focused = document.activeElement;
    const { outlineStyle, outlineWidth } = getComputedStyle(focused);
    const { x, y, width, height } = focused.getBoundingClientRect();
    const shown = document.elementFromPoint(x + Math.min(width / 2, 8), y + height / 2);
    if (focused === document.body) return "lost";
    if (outlineStyle === "none" || parseFloat(outlineWidth) < 2) return `unmarked: ${focused.outerHTML}`;
    return focused.contains(shown) || shown?.contains(focused) ? null : `out of sight: ${focused.outerHTML}`;
}"""
WATCH_REDRAWS = """() => {
    window.losses = [];
    const note = () => document.activeElement === document.body && losses.push(document.title);
    new MutationObserver(note).observe(document.body, { subtree: true, childList: true, attributes: true });
}"""


class Keys:
    """Somebody who has to see the focus after every key."""

    def __init__(self, page):
        self.page = page

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.sees_focus()

    def sees_focus(self):
        assert self.page.evaluate(FAULT_OF_FOCUS) is None

    def reach(self, target, key="Tab"):
        target.wait_for()
        for _ in range(MOST_TABS):
            if target.evaluate("(target) => target === document.activeElement"):
                return
            self.press(key)
        raise AssertionError(f"{key} never reaches {target}")

    def fill(self, label, text):
        self.reach(self.page.get_by_label(label))
        self.page.keyboard.type(text)

    def button(self, name):
        return self.page.get_by_role("button", name=re.compile(f"^{name}"))

    def use(self, name, key="Enter"):
        self.reach(self.button(name))
        self.press(key)

    def hears(self, words):
        """This server has no streams, so the page is made to look, as it does on waking."""
        self.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        expect(self.page.get_by_role("log")).to_contain_text(words, **PATIENCE)
        expect(self.page.locator("#buttons")).to_have_attribute("aria-busy", "false", **PATIENCE)
        self.sees_focus()


def test_a_game_is_made_and_played_to_its_end_by_keyboard(page, live_server):
    account, ben = create_account("ada"), create_account("ben")
    account.set_password(PASSWORD)
    account.save()
    page.set_viewport_size({"width": 320, "height": 568})
    ada, complaints = Keys(page), []
    page.on("pageerror", lambda error: complaints.append(error))

    page.goto(f"{live_server.url}/games/new/")
    ada.reach(page.locator("[name=username]"))
    page.keyboard.type("ada")
    ada.fill("Password", PASSWORD)
    page.keyboard.press("Enter")
    ada.fill("People", "ben")
    ada.reach(page.locator("[name=bots]"))
    ada.press("ArrowUp", "ArrowUp")
    ada.reach(page.get_by_text("Change the rules"))
    ada.press("Space")
    ada.fill("Most rounds", "1")
    ada.reach(page.get_by_label("Tokens"))
    ada.press("ArrowUp")
    page.keyboard.press("Enter")

    ada.reach(ada.button("Take your seat"))
    page.evaluate(WATCH_REDRAWS)
    ada.press("Enter")
    ada.hears("ada was ready.")
    game = Game.objects.get()
    with stacked(HANDS):
        move(game, ben, type="ready")
    ada.hears("ada dealt round 1.")
    move(game, ben, type="play", card="2H", claim="8H")
    ada.hears("ben played a card face down, claiming 8 of Hearts.Your turn.")

    ada.use("Swap")
    ada.hears("Choose the card to swap first.")
    ada.use("Challenge ben", "Space")
    ada.hears("You caught a lie, for 5 points: it was 2 of Hearts.")
    ada.use("Double Down")
    ada.hears("ada doubled down.")
    ada.reach(ada.button("9 of Hearts"), "Shift+Tab")
    ada.press("ArrowLeft")
    expect(page.locator(":focus")).to_have_accessible_name(re.compile("^3 of Clubs, cannot be played"))
    ada.use("Swap")
    ada.hears("ada swapped 3 of Clubs for 2 of Clubs.")
    ada.reach(ada.button("9 of Hearts"), "Shift+Tab")
    ada.press("Space")
    ada.use("Play")
    ada.hears("ada won the trick (2 of Hearts 9 of Hearts) for 11 points, doubled.")

    ada.press("ArrowRight")
    ada.use("Face down")
    expect(page.get_by_role("dialog", name="Claim to be playing")).to_be_visible()
    ada.press("Escape")
    expect(ada.button("Face down")).to_be_focused()
    ada.press("Enter")
    ada.use("King of Hearts$")
    ada.hears("ada played 10 of Hearts face down, claiming King of Hearts.")
    ada.use("Resign…")
    expect(ada.button("Keep playing")).to_be_focused()
    ada.press("Escape")
    ada.reach(page.locator(".hand [tabindex='0']"), "Shift+Tab")

    for rank, own in zip("34567", ("Ace", "King", "Queen", "Jack", "2"), strict=True):
        move(game, ben, type="play", card=f"{rank}H")
        ada.hears(f"ben played {rank} of Hearts.")
        ada.press("Space", "ArrowLeft")
        ada.use("Play")
        ada.hears(f"ada played {own} of")
    move(game, ben, type="play", card="8H")
    clocks.score_round(game.id)
    ada.hears("The game is over: 1. ada, 2. ben.")
    expect(page.get_by_role("heading", name="Final places")).to_be_visible(**PATIENCE)
    # The browser sees that the deck was stacked.
    expect(page.get_by_role("heading", name="record does not hold")).to_be_focused(**PATIENCE)
    ada.sees_focus()
    ada.use("Back to the table")
    ada.reach(page.get_by_role("link", name="Replay"))

    assert state_of(game).players[0].place == 1
    assert page.evaluate("losses") == complaints == []
    page.close()
