import pytest
from django.test import Client
from django.urls import reverse

from tests.games.playing import started_game
from tests.tournaments.events import KNOCKOUT, account
from tests.tournaments.services.refereeing import dispute, rule
from tournaments.models import Dispute


def visitor(name):
    client = Client()
    client.force_login(account(name))
    return client


@pytest.fixture
def game(event):
    """p01 against p04, in its first round."""
    return event(KNOCKOUT).start().deal("p01")


def test_a_player_disputes_the_round_in_play_and_reads_the_outcome(game):
    player, replay = visitor("p04"), reverse("games:replay", args=[game.id])
    assert "Round 1, in play" in player.get(replay).text
    address = reverse("disputes:open", args=[game.id])
    refused = player.post(address, {"about": "event", "seq": 999, "reason": "Keep these words"})
    assert "events are 1 to" in refused.text
    assert "Keep these words" in refused.text
    page = player.post(address, {"about": "1", "seq": 1, "reason": "<b>Seen</b>"}, follow=True)
    assert "&lt;b&gt;Seen" in page.text
    opened = Dispute.objects.get()
    assert (opened.round, opened.seq) == (1, 4)
    assert "Dispute this" not in player.get(replay).text

    own = reverse("disputes:dispute", args=[opened.id])
    other = visitor("p01")
    assert own in other.get(reverse("disputes:own")).text
    assert "Not by me" in other.post(own, {"text": "Not by me"}, follow=True).text
    rule(game, "void_round", dispute=opened, round=1)
    late = player.post(own, {"text": "Too late"}).text
    for words in ("Round 1 is void", "I saw the replay", "already been ruled on", "Too late"):
        assert words in late


def test_others_find_no_dispute_and_no_form(game, ada, ben):
    opened = dispute("p04")
    own, replay = reverse("disputes:dispute", args=[opened.id]), reverse("games:replay", args=[game.id])
    for address in (own, reverse("disputes:open", args=[game.id])):
        assert visitor("p02").get(address).status_code == 404
        assert Client().get(address).url.startswith(reverse("accounts:login"))
    for client in (visitor("p02"), Client()):
        assert 'aria-label="Disputes"' not in client.get(replay).text
    assert "Dispute by" not in visitor("p02").get(reverse("disputes:own")).text
    assert "Rule on it" in visitor("organiser").get(replay).text
    assert visitor("organiser").get(own).url == reverse("admin:dispute", args=[opened.id])
    assert (
        "Dispute this"
        not in visitor("ada").get(reverse("games:replay", args=[started_game(ada, ben).id])).text
    )
