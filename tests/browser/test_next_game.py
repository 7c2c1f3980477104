import re
from datetime import datetime, timedelta

from playwright.sync_api import expect

from tests.journeys.players import Players
from tests.support.axe import serious_violations

PHONE = {"width": 375, "height": 553}
PATIENCE = {"timeout": 60_000}
PASSWORD = "hearts were led"
CUP = "The Riverside Club's Long Winter Cup"
# The reader is in another app, on a phone, where only a service worker may notify.
AWAY = """
document.hasFocus = () => false;
window.Notification = class { static permission = "granted"; constructor() { throw new TypeError(); } };
if (isSecureContext) ServiceWorkerRegistration.prototype.showNotification = (...what) => notified(...what);
"""


def test_a_player_is_led_through_a_match_and_to_next_weeks_round(installation, travel, browser):
    players = Players(installation, ["ben", "cyril", "dee"])
    installation.start()
    sign_up = {"username": "ada", "password": PASSWORD, "display_name": "Ada Byron"}
    players.tokens["ada"] = players.post("olga", "signup/", sign_up)["token"]
    first_round = (travel.now() + timedelta(days=1)).replace(microsecond=0)
    settings = {
        "name": CUP,
        "stages": [{"format": "knockout", "table_size": 2, "games_per_table": 2}],
        "rules": {"turn_seconds": 3600},
        "first_round_at": first_round.isoformat(),
        "days_between_rounds": 7,
        "start_seconds": 3600,
    }
    cup = f"tournaments/{players.post('olga', 'tournaments/', settings)['id']}/"
    phone, errors, notifications = browser.new_context(viewport=PHONE, base_url=installation.url), [], []
    phone.set_default_timeout(PATIENCE["timeout"])
    phone.on("weberror", lambda error: errors.append(error.error))
    phone.expose_function("notified", lambda title, options: notifications.append((title, options)))
    phone.add_init_script(AWAY)
    page = phone.new_page()
    banner = page.locator("#waiting-game")

    def sees(text, within="main", on=page):
        expect(on.locator(within)).to_contain_text(text, **PATIENCE)

    def check():
        assert serious_violations(page) == [], page.url
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"], page.url

    def open_game(name):
        return next(
            (game["id"] for game in players.get(name, "games/")["results"] if game["waiting_on_you"]), None
        )

    def lose(loser, *others):
        players.play_until(lambda: open_game(loser), [])
        game = open_game(loser)
        for name in (*others, loser):
            players.post(name, f"games/{game}/moves/", {"type": "ready"})
        players.post(loser, f"games/{game}/moves/", {"type": "resign"})
        return game

    def take_seat(title):
        sees(title, "#waiting-game")
        expect(page).to_have_title(re.compile(r"^\(1\) Your game is ready · "))
        expect(banner.get_by_role("timer")).to_have_text(re.compile(r"(5\d:\d\d|1 h 0 min) left"))
        expect(banner.get_by_role("timer")).to_be_in_viewport(ratio=1)
        banner.get_by_role("link", name="Take your seat").click()
        with page.expect_response("**/moves/"):
            page.locator("#buttons .button").first.click()
        expect(banner).to_be_hidden()

    page.goto("/login/")
    page.locator("[name=username]").fill("ada")
    page.locator("[name=password]").fill(PASSWORD)
    page.keyboard.press("Enter")
    sees("Hello, Ada Byron")
    for name in ("ada", "ben", "cyril", "dee"):
        players.post("olga", cup + "entries/", {"player": name})
    sees("You are entered", "#entries")
    players.post("olga", cup + "start/")
    players.post("olga", cup + "announcements/", {"subject": "Welcome", "text": "One round a week."})
    sees("You are at table 1 in round 1. Opens", "#entries")
    sees("One round a week.", "#announcements")
    check()

    page.goto("/rules/")
    travel.jump_to(first_round)
    take_seat("round 1, game 1 of 2")
    heading = page.get_by_role("navigation", name="This game's tournament")
    expect(heading.get_by_role("link")).to_have_text([CUP, "Tournament round 1", "Game 1 of 2", "Replay"])
    assert heading.bounding_box()["height"] < 30
    assert heading.get_by_role("link").first.bounding_box()["width"] > 80
    lose("dee")
    expect(banner).to_be_visible(**PATIENCE)
    check()
    take_seat("round 1, game 2 of 2")
    lose("dee")
    sees("Your table in round 1 has finished", "#afterwards")
    lose("cyril", "ben"), lose("cyril", "ben")
    sees("You are at table 1 in round 2. Opens", "#afterwards")
    check()

    # More tabs than the browser has connections, and the one that listens for all of them is closed.
    tabs = [phone.new_page() for _ in range(7)]
    for tab, path in zip(tabs, ["/", f"/{cup}"] * 4, strict=False):
        tab.goto(path)
    tabs.pop().close()
    notifications.clear()
    travel.jump_to(datetime.fromisoformat(players.get("olga", cup + "rounds/")["results"][1]["starts_at"]))
    assert travel.offset > timedelta(days=7)
    for tab in tabs:
        sees("round 2, game 1 of 2", "#waiting-game", on=tab)
    installation.processes["web"].wait_until(lambda: page.title() and notifications, "a notification")
    ((title, options),) = notifications
    assert (title, options["data"]) == ("Your game is ready", f"/games/{open_game('ada')}/")
    standings = tabs.pop()
    for tab in tabs:
        tab.close()
    for number in (1, 2):
        take_seat(f"round 2, game {number} of 2")
        final = lose("ben")
    sees("Won by Ada Byron", on=standings)

    # Pages that are opened after the end still hear of a ruling.
    standings.reload()
    dispute = players.post("ben", f"games/{final}/disputes/", {"reason": "My phone died."})["id"]
    page.goto(f"/disputes/{dispute}/")
    page.get_by_label("Comment").fill("Half a thou")
    players.post("olga", f"disputes/{dispute}/comment/", {"text": "I am looking."})
    sees("I am looking.")
    expect(page.get_by_label("Comment")).to_have_value("Half a thou")
    players.post("olga", f"games/{final}/rulings/", {"kind": "replay", "dispute": dispute, "reason": "Fair."})
    sees("The game is set aside, and counts for nothing")
    expect(page.get_by_label("Comment")).to_be_hidden()
    sees("Live", "#heading", on=standings)
    take_seat("round 2, game 2 of 2")
    assert errors == []
