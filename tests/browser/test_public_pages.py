from playwright.sync_api import expect

from tests.journeys.players import Players
from tests.support.axe import serious_violations

MARKUP = "<img src=x onerror=alert(1)>"
OTHERS = ["ben", "cyril", "dee"]
PHONE = {"width": 375, "height": 500}
PATIENCE_MS = 60_000


def test_a_newcomer_signs_up_enters_and_follows_a_tournament_on_a_phone(embedded_installation, page):
    server, players = embedded_installation, Players(embedded_installation, OTHERS)
    server.start()
    league = players.post("olga", "leagues/", {"name": f"League {MARKUP}"})["id"]
    season = players.post("olga", f"leagues/{league}/seasons/", {"name": f"Season {MARKUP}"})
    settings = {
        "name": f"Cup {MARKUP}",
        "league": league,
        "division": season["divisions"][0]["id"],
        "stages": [{"format": "knockout", "table_size": 2}],
        "rules": {"turn_seconds": 3600},
    }
    cup = f"tournaments/{players.post('olga', 'tournaments/', settings)['id']}/"
    for name in OTHERS:
        players.post(name, cup + "entries/", {"player": name})
    players.post("olga", cup + "announcements/", {"subject": MARKUP, "text": MARKUP})
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.on(
        "console", lambda message: "Content Security Policy" in message.text and errors.append(message.text)
    )
    page.set_viewport_size(PHONE)
    page.set_default_timeout(PATIENCE_MS)

    def sees(text, within="main"):
        expect(page.locator(within)).to_contain_text(text, timeout=PATIENCE_MS)

    def check(text):
        sees(text)
        assert serious_violations(page) == [], page.url
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"], page.url
        assert page.locator(".tabs").evaluate_all(
            "all => all.every(one => one.scrollWidth <= one.clientWidth)"
        )
        assert page.locator("main img").count() == 0, page.url

    def press(name, role="link"):
        with page.expect_navigation():
            page.get_by_role(role, name=name).first.press("Enter")

    def beat(winner, loser):
        (game,) = (game for game in players.get(winner, "games/")["results"] if game["waiting_on_you"])
        for name, move in [(winner, "ready"), (loser, "ready"), (loser, "resign")]:
            players.post(name, f"games/{game['id']}/moves/", {"type": move})

    page.goto(server.url)
    check(f"League {MARKUP}")
    press("Learn the game")
    expect(page.get_by_role("img", name="King of Hearts")).to_be_visible(timeout=PATIENCE_MS)
    check("How to play")
    press("Tongist")
    press("Sign up and play")
    check("Sign up")
    for label, typed in {"Username": "ada", "Password": "hearts were led", "Your name": MARKUP}.items():
        page.get_by_label(label).fill(typed)
    press("Create my account", "button")
    press("Create a token", "button")
    check("Copy your new token now")
    players.tokens["ada"] = page.locator(".secret").inner_text()
    press("Back to your games")
    press("Enter Cup", "button")
    sees("You are entered in Cup")

    # The home page hears of the table, and what was being typed stays.
    page.get_by_text("Change the rules").press("Enter")
    page.get_by_label("People").fill("be")
    players.post("olga", cup + "start/")
    sees("Go to the table", "#turns")
    expect(page.get_by_label("People")).to_be_focused()
    expect(page.get_by_label("People")).to_have_value("be")
    check("1 game waits for you")

    # Ada climbs from last to first, and the reader keeps their place.
    press(f"Cup {MARKUP}")
    page.get_by_text("How the order is decided").press("Enter")
    own_name = page.locator("#standings").get_by_role("link", name=MARKUP)
    own_name.focus()
    assert page.locator("#standings").evaluate("table => table.scrollWidth <= table.clientWidth")
    page.evaluate("document.styleSheets[0].insertRule('#standings table { min-width: 40rem }')")
    page.locator("#standings").evaluate("table => table.scrollLeft = 40")
    beat("ada", "ben")
    beat("cyril", "dee")
    sees("Round 2", "#heading")
    beat("ada", "cyril")
    sees(f"Won by {MARKUP}")
    sees(MARKUP, "#standings tbody tr:first-child")
    expect(own_name).to_be_focused()
    expect(page.locator("#order")).to_have_attribute("open", "")
    assert page.locator("#standings").evaluate("table => table.scrollLeft") == 40
    assert page.evaluate("scrollY") > 0
    check("Final standings")

    for link, words in [
        ("Bracket", "Semi-final"),
        ("News", MARKUP),
        ("About", "Knockout at tables of 2"),
        ("Seatings", "Replay"),
        ("Find your table", "Table 1"),
    ]:
        press(link)
        check(words)
    page.emulate_media(media="print")
    expect(page.get_by_role("navigation")).to_have_count(0)
    expect(page.locator("#index")).to_be_visible()
    page.emulate_media(media="screen")

    for link, words in [("Season", "87.5"), (f"League {MARKUP}", "Ratings"), ("Leagues", "1 tournament")]:
        press(link)
        check(words)
    players.play_until(lambda: players.get("olga", f"leagues/{league}/ratings/")["results"][:1], [])
    press("Tongist")
    press("Results")
    expect(page.get_by_role("img", name="The rating went from 1500")).to_be_visible()
    check("2 results")

    press("Tongist")
    press("New game")
    check("Their usernames")
    press("Start the game", "button")
    assert len(players.get("ada", page.url.removeprefix(f"{server.url}/"))["seats"]) == 3
    assert errors == []
