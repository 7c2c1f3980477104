"""Remakes the README's pictures from a running demo: `make screenshots`."""

import re
import shutil
import sys
from io import BytesIO
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import sync_playwright

from games.engine.bots import sensible_move
from tests.support.browser import PROGRAMS
from tests.support.installation import Installation
from tests.support.processes import wait_until
from tongist.client import Client

IMAGES = Path(__file__).parents[1] / "docs" / "images"
WINDOW = {"width": 1200, "height": 684}


def play_until(you, game, arrived):
    def step():
        view = you.view(game)
        if arrived(view):
            return True
        if move := sensible_move(view, Random()):
            you.move(game, move)
        return False

    wait_until(step, "the game to move on")


def is_worth_a_picture(view):
    """Your turn, a trick or more into the round and, if the deal allows, with cards on the table."""
    cards = len(view["you"]["hand"])
    return view["you"]["legal_moves"] and cards < 7 and (view["trick"] or cards < 4)


def photograph(page, name):
    page.mouse.move(0, 0)
    picture = Image.open(BytesIO(page.screenshot(animations="disabled"))).convert("RGB")
    # A palette makes the file a fraction of the size. Median cut alone would wash out rare colours.
    picture.quantize(256, Image.Quantize.MEDIANCUT, kmeans=1).save(IMAGES / f"{name}.png", optimize=True)
    print(f"Wrote docs/images/{name}.png")


def visit(browser, demo):
    printed = dict(re.findall(r"^(\w[\w ]*): +(\S+)$", demo.log, re.MULTILINE))
    player, organiser = browser.new_page(viewport=WINDOW), browser.new_page(viewport=WINDOW)
    with Client(demo.url, printed["Your token"]) as you:
        game = you.games()[0]["id"]
        play_until(you, game, is_worth_a_picture)
        player.goto(printed["Play now"])
        player.locator(".playable").first.wait_for()
        photograph(player, "table")

        organiser.goto(printed["Admin"])
        organiser.locator("[name=username]").fill(printed["Username"])
        organiser.locator("[name=password]").fill(printed["Password"])
        organiser.keyboard.press("Enter")
        organiser.locator(".card.table").first.wait_for()
        photograph(organiser, "control-room")

        play_until(you, game, lambda view: view["rounds"])
        tricks = [event["seq"] for event in you.events(game) if event["type"] == "trick_won"]
        player.goto(f"{demo.url}/games/{game}/replay/?seq={tricks[1]}")
        player.locator("[data-card]").first.wait_for()
        photograph(player, "replay")


def main():
    program = next(filter(None, map(shutil.which, PROGRAMS)), None)
    if program is None:
        sys.exit(f"Install Chromium: none of {', '.join(PROGRAMS)} was found.")
    with TemporaryDirectory() as folder, Installation(Path(folder)) as demo, sync_playwright() as playwright:
        demo.start("--pace", 0.1, command="demo")
        visit(playwright.chromium.launch(executable_path=program), demo)


if __name__ == "__main__":
    main()
