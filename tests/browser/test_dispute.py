from playwright.sync_api import expect

from tests.browser.organiser import Organiser
from tests.journeys.players import Players

NAMES = ["ada", "ben", "cyril", "dee"]
CUP = {"name": "Cup", "stages": [{"format": "knockout", "table_size": 2}], "rules": {"max_rounds": 1}}


def sees(locator, text):
    expect(locator).to_contain_text(text, timeout=30_000)


def log_in(server, browser, name):
    page = browser.new_page(viewport={"width": 390, "height": 800})
    page.goto(server.command("login_link", name).strip())
    for field in page.locator("input[type=password]").all():
        field.fill("a long enough phrase")
    page.keyboard.press("Enter")
    sees(page.get_by_role("navigation", name="Site"), f"Log out {name}")
    return page


def test_a_disputed_semi_final_is_overturned_and_the_bundle_verifies(embedded_installation, browser, page):
    server, players = embedded_installation, Players(embedded_installation, NAMES)
    olga = Organiser(server.start(), page)
    cup = f"tournaments/{players.post('olga', 'tournaments/', CUP)['id']}/"
    for name in NAMES:
        players.post(name, cup + "entries/", {"player": name})
    players.post("olga", cup + "start/")

    def play_to_the_end():
        players.play_until(lambda: players.get("olga", cup)["status"] == "finished", NAMES)
        return players.get("olga", cup + "tables/")["results"]

    semi_final, _, final = play_to_the_end()
    winner, loser = sorted(semi_final["players"], key=lambda name: name not in final["players"])

    player = log_in(server, browser, loser)
    player.goto(f"{server.url}/games/{semi_final['games'][0]}/replay/")
    sees(player.locator("#position"), "Round 1")
    player.get_by_role("button", name="Next trick").click()
    sees(player.locator("#headline"), "won")
    trick = player.locator("#headline").text_content()
    player.get_by_text("Dispute this").click()
    player.get_by_label("What went wrong?").fill("That trick was <b>mine</b>")
    player.get_by_role("button", name="Open the dispute").click()
    sees(player.get_by_role("region", name="Outcome"), "It waits for a referee")

    page.reload()
    olga.follow("Open the replay", within=olga.row(f"Dispute by {loser}"))
    sees(page.locator("#headline"), trick)
    sees(page.get_by_role("region", name="Disputes"), "That trick was <b>mine</b>")
    olga.follow("Rule on it")
    olga.follow("Set the places")
    page.get_by_label(f"Place of {loser}").select_option("1st")
    page.get_by_label(f"Place of {winner}").select_option("2nd")
    olga.fill({"Reason": "The trick was played out of turn."})
    olga.press("See what changes")
    sees(page.get_by_role("region", name="Let the started tables stand"), "Stands")
    sees(page.get_by_role("region", name="Void and replay them"), f"Now going on {loser}")
    olga.press("Confirm, and replay them")

    player.reload()
    sees(player.get_by_role("region", name="Outcome"), f"The places are: 1. {loser}, 2. {winner}.")
    assert player.evaluate("document.documentElement.scrollWidth") <= 390

    play_to_the_end()
    olga.follow("Cup", "Bracket")
    drawn_final = page.locator(".bracket > g").filter(has_text="2.1 Final")
    sees(drawn_final, loser)
    expect(drawn_final).not_to_contain_text(winner)

    olga.follow("Exports")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the bundle").click()
    assert "standings" in server.command("verify", download.value.path())
    assert olga.script_errors == []
