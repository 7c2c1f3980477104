"""What scripts draw, in the pseudo-language."""

from tests.browser.test_game_pages import tour
from tests.languages.pseudo import PSEUDO, Reading, missed_in

NAMES = {"ada", "ben", "cy", "rita", "nobody", "slip"}


def test_no_state_of_a_game_has_a_word_that_cannot_be_translated(
    browser, live_server, client, pseudo_language
):
    page, found = browser.new_page(locale=pseudo_language), {}
    for state in tour(page, live_server.url, client):
        texts = Reading(page.content()).texts
        assert sum(map(bool, map(PSEUDO.search, texts))) > 10, state
        found |= dict.fromkeys(missed_in(texts, NAMES), state)
    page.close()
    assert found == {}
