import re
import time
from datetime import UTC, datetime

from playwright.sync_api import expect

from games.engine.cards import ORDINARY_SUIT
from games.services import clocks, officiating
from tests.browser.relay import Relay
from tests.browser.secrecy import leaks
from tests.games.playing import Clock, move, play_round, started_game, state_of
from tests.support.axe import serious_violations
from tongist.accounts.services import create_account

PASSWORD = "a long enough phrase"
PATIENCE = {"timeout": 60_000}
MAKE_THE_CAST = f"""
from games.services.house_bots import house_bots
from tongist.accounts.services import create_account
for name in ("ada", "ben"):
    account = create_account(name)
    account.set_password({PASSWORD!r})
    account.save()
print(house_bots(1)[0].username)
"""


class Player:
    """One person's browser, at a table."""

    def __init__(self, browser, address, name, **device):
        self.page = page = browser.new_context(**device).new_page()
        page.set_default_timeout(PATIENCE["timeout"])
        self.complaints = []
        page.on("pageerror", lambda error: self.complaints.append(error))
        page.on("console", lambda said: "Security Policy" in said.text and self.complaints.append(said.text))
        page.goto(address)
        page.locator("#turn").get_by_role("link", name="Log in").click()
        page.locator("[name=username]").fill(name)
        page.locator("[name=password]").fill(PASSWORD)
        page.keyboard.press("Enter")
        page.locator("#resign").wait_for()

    def button(self, name):
        return self.page.get_by_role("button", name=re.compile(f"^{name}"))

    def sees(self, selector, text):
        expect(self.page.locator(selector)).to_contain_text(text, **PATIENCE)

    def choose(self, among=None):
        """Picks up a playable card, and says which."""
        faces = self.page.locator(".playable [data-card]")
        faces.first.wait_for()  # After a reload, the scripts are still drawing.
        cards = faces.evaluate_all("(faces) => faces.map((face) => face.dataset.card)")
        card = next(card for card in cards if among is None or card in among)
        self.page.locator(f".playable:has([data-card='{card}'])").first.click()
        return card

    def settle(self):
        expect(self.page.locator("#buttons")).to_have_attribute("aria-busy", "false", **PATIENCE)

    def wake(self):
        """Where a server has no streams, the page hears of things as it does on waking."""
        self.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    def play_if_on_turn(self):
        if self.page.locator("#sheet").is_visible() and self.page.locator(".playable").count():
            self.page.keyboard.press("Escape")
        elif self.page.locator(".playable").count():
            self.choose()
            self.button("Play").click()
            self.settle()


def test_two_people_and_a_bot_play_a_whole_game(embedded_installation, browser):
    server = embedded_installation
    token = server.command("adduser", "olga", "--organiser").split()[-1]
    bot = server.command("shell", "-c", MAKE_THE_CAST).split()[-1]
    api = server.start().client(token)
    new_game = {"players": [bot, "ada", "ben"], "rules": {"max_rounds": 1}}
    path = f"/games/{api.post('/api/v1/games/', json=new_game).json()['id']}/"

    with Relay(server) as adas_network, Relay(server) as bens_network:
        ada = Player(browser, adas_network.url + path, "ada")
        ben = Player(browser, bens_network.url + path, "ben", viewport={"width": 390, "height": 664})
        ada.sees("[data-seat='0'] .badges", "Bot")
        ada.button("Take your seat").dblclick()
        ben.sees("[data-seat='1'] .badges", "Ready")
        ben.button("Take your seat").click()

        # Ada leads, and lies. Any hand of seven has an ordinary card to do it with.
        expect(ada.page).to_have_title(re.compile("Your turn"), **PATIENCE)
        ada.settle()
        expect(ada.page.locator(".playable:focus")).to_have_count(1)
        bluffed = ada.choose(among=ORDINARY_SUIT)
        ada.button("Face down").click()
        assert serious_violations(ada.page) == []
        ada.page.locator(f"#picker [data-card]:not([data-card='{bluffed}'])").first.click()
        ben.sees("#voice", "ada played a card face down, claiming")
        expect(ben.page.locator(".trick").get_by_role("img", name="A face-down card")).to_be_visible()
        for width, height in ((844, 390), (667, 375), (390, 664)):
            ben.page.set_viewport_size({"width": width, "height": height})
            for part in (".trick", ".hand:has(button)", "#buttons"):
                expect(ben.page.locator(part)).to_be_in_viewport(ratio=1)
        assert serious_violations(ben.page) == []
        ben.button("Challenge ada 2 tokens").dblclick()
        ada.sees("#voice", "a lie, caught")
        ada.sees("#hint", "ben caught your lie, for 5 points.")
        ben.sees("#hint", "You caught a lie, for 5 points")
        ben.settle()
        expect(ben.page.locator(f".trick [data-card='{bluffed}']")).to_be_visible()
        ben.choose()
        ben.button("Swap 1 token").click()
        ben.sees("[data-seat='2'] .tokens", "2 tokens")
        ben.settle()

        # Ben's card reaches the server, and his connection drops before the answer.
        bens_network.fail_after_next_move = True
        ben.choose()
        ben.button("Play").click()
        ben.sees("#connection", "Reconnecting")
        ada.sees("#last-trick", "but the real card")
        bens_network.down = False
        ben.sees("#last-trick", "but the real card")
        ben.sees("#connection", "Live")
        ben.settle()
        assert bens_network.move_keys[-1] == bens_network.move_keys[-2]
        expect(ben.page.locator("#voice p", has_text=re.compile("^ben played"))).to_have_count(1)

        # More tabs than a browser has connections: each still loads and follows the game.
        tabs = [ada.page.context.new_page() for _ in range(6)]
        for tab in tabs:
            tab.goto(ada.page.url, **PATIENCE)
            expect(tab.locator("#connection")).to_have_text("Live", **PATIENCE)
        for tab in tabs[1:]:
            tab.close()
        ada.page.reload()

        give_up_at = time.monotonic() + 240
        while not ada.page.locator("#onward").is_visible():
            assert time.monotonic() < give_up_at, "the game did not come to its end"
            ada.play_if_on_turn()
            ben.play_if_on_turn()
            ada.page.wait_for_timeout(50)

        first, *_ = sorted(api.get(f"/api/v1{path}").json()["seats"], key=lambda seat: seat["place"])
        for page in (ada.page, ben.page, tabs[0]):
            winner = page.locator(".places li").first
            expect(winner).to_be_visible(**PATIENCE)
            expect(winner).to_have_text(f"1st{first['player']}{first['score']} pts")
            expect(page.locator("#seal")).to_have_attribute("data-state", "sealed", **PATIENCE)
        assert serious_violations(ben.page) == []
        expect(ben.page.get_by_role("link", name="Replay")).to_have_attribute("href", f"{path}replay/")

    record = api.get(f"/api/v1{path}record/").json()
    mine = [(event["type"], event["data"]) for event in record["events"] if event["data"].get("seat")]
    assert [data["caught"] for type_, data in mine if type_ == "claim_challenged"] == [True]
    assert [len(data["entropy"]) for type_, data in mine if type_ == "seat_ready"] == [32, 32]
    for seat, other, network in ((1, 2, adas_network), (2, 1, bens_network)):
        assert leaks(network.delivered, record, seat) == []
        # The same messages, had they gone to the other player, are caught on every route.
        caught = {path.split("/")[-2] for path, *_ in leaks(network.delivered, record, other)}
        assert caught == {"scene", "moves", "stream"}
    assert ada.complaints == ben.complaints == []


def test_a_player_on_the_clock_needs_only_the_keyboard(browser, live_server):
    account, ben, referee = map(create_account, ("ada", "ben", "rita"))
    account.set_password(PASSWORD)
    account.save()
    hands = ["3C 4C 5C 6C 9H 2S JOKER", "7H 3D 4D 5D 6D 7D 8D"]
    game = started_game(account, ben, hands=hands, jokers=1, turn_seconds=3000, target_score=2000)
    move(game, ben, type="play", card="7H")
    ada = Player(browser, f"{live_server.url}/games/{game.id}/", "ada")
    page, press = ada.page, ada.page.keyboard.press
    page.clock.set_fixed_time(datetime(2001, 1, 1, tzinfo=UTC))
    page.reload()
    ada.sees("#clock", re.compile(r"^4\d:\d\d$"))
    expect(ada.button("3 of Clubs")).to_have_accessible_name(re.compile("Hearts were led and you hold 9 of"))
    expect(page.locator(".playable")).to_have_count(2)

    ada.button("Double Down 3 tokens").press("Enter")
    ada.sees("[data-seat='0'] .badges", "Double Down")
    ada.settle()
    expect(ada.button("Double Down")).to_be_focused()
    ada.button("9 of Hearts").press("End")
    for key in ("Tab", "Enter", "Tab", "Enter"):
        press(key)
    ada.sees("#hint", "You won 27 points, doubled.")
    ada.sees("#voice", "ada played a Joker as King of Hearts: the highest of them.")
    expect(page.locator(".hand :focus")).to_have_count(1)

    play_round(game)
    clocks.score_round(game.id)
    ada.wake()
    expect(page.get_by_role("heading", name="Round 1 score sheet")).to_be_visible(**PATIENCE)
    ada.sees("#sheet .own", f"ada+{state_of(game).players[0].score}")
    press("Escape")
    officiating.pause(game.id, referee)
    ada.wake()
    ada.sees("#headline", "Paused")
    expect(page.locator("#clock")).to_be_hidden()

    ada.button("Resign…").press("Enter")
    press("Enter")
    assert not state_of(game).is_over
    for key in ("Enter", "Tab", "Enter"):
        press(key)
    ada.sees("#headline", "ben won")
    ada.sees("#hint", "ada resigned")
    assert ada.complaints == []
    page.close()


def test_a_player_is_told_what_became_of_their_seat(browser, live_server, time_machine):
    clock = Clock(time_machine)
    account, ben, cy = map(create_account, ("ada", "ben", "cy"))
    account.set_password(PASSWORD)
    account.save()
    hands = ["3C 4C 5C 6C 7C 8C 9C", "7H 3D 4D 5D 6D 7D 8D", "8H 3S 4S 5S 6S 7S 8S"]
    game = started_game(account, ben, cy, hands=hands, turn_seconds=3000)
    move(game, ben, type="play", card="7H", claim="7H")
    move(game, cy, type="play", card="8H")
    address = f"{live_server.url}/games/{game.id}/"
    ada = Player(browser, address, "ada", viewport={"width": 667, "height": 375})
    ada.sees("#terms", "3 timeouts in a row forfeit a seat.")
    ada.sees("#hint", "A trick's last card is played face up.")
    ada.button("Challenge ben").click()
    ada.sees("#hint", "ben told the truth, and you lost 2 more tokens.")

    clock.advance(3001)
    clocks.run_clock(game.id)
    ada.wake()
    ada.sees("#hint", re.compile("Your time ran out, and the server played 3.* 2 more timeouts in a row"))

    ada.page.context.clear_cookies()
    ada.wake()
    expect(ada.page.locator("#logged-out").get_by_role("link", name="Log in")).to_be_visible(**PATIENCE)
    ada.page.close()

    ada = Player(browser, address, "ada")
    move(game, account, type="resign")
    ada.wake()
    expect(ada.page.locator("#onward").get_by_role("link")).to_have_text(["Home"], **PATIENCE)
    ada.page.close()
