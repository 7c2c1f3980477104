from tests.journeys.players import Players


def test_an_organiser_sets_up_starts_and_follows_a_knockout(embedded_installation, page):
    server = embedded_installation
    players = Players(server, ["ada", "ben", "cyril"])
    server.start()
    page.goto(server.command("login_link", "olga").strip())
    for field in page.locator("input[type=password]").all():
        field.fill("a long enough phrase")
    page.keyboard.press("Enter")
    page.wait_for_url("**/admin/")

    page.goto(f"{server.url}/admin/tournaments/tournament/add/")
    page.get_by_label("Name").fill("<b>Cup</b>")
    page.get_by_label("Most rounds").fill("1")
    page.get_by_label("Ward").check()
    page.get_by_label("Go on from each table").fill("4")
    page.get_by_role("button", name="Create").click()
    assert "at most 3 can go on" in page.inner_text(".field-advance_per_table")
    page.get_by_label("Go on from each table").fill("2")
    page.get_by_role("button", name="Create").click()

    page.get_by_role("link", name="Enter players").click()
    for name in ("ada", "ben", "cyril"):
        page.locator(".select2-search__field").press_sequentially(name)
        page.locator(".select2-results__option--highlighted", has_text=name).click()
    page.get_by_role("button", name="Enter").click()
    page.get_by_role("link", name="Start").click()
    page.get_by_role("button", name="Start").click()
    assert page.inner_text("#content h1") == "<b>Cup</b>"

    (cup,) = players.get("olga", "tournaments/")["results"]
    assert cup["rules"]["power_cards"] == ["WARD"]
    path = f"tournaments/{cup['id']}/"
    players.play_until(lambda: players.get("olga", path)["status"] == "finished", ["ada", "ben", "cyril"])
    page.reload()
    champion = players.get("olga", f"{path}standings/")["results"][0]["player"]
    assert f"The champion is {champion}" in page.inner_text(".state")
    page.get_by_role("link", name="Finished").click()
    assert f"The game is over: 1. {champion}" in page.inner_text(".story")
