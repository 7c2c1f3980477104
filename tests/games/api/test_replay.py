import json
import uuid
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from jsonschema import Draft202012Validator

from games.models import Game
from games.services import clocks, rulings
from tests.games.api.calls import HANDS, refusal, url
from tests.games.api.test_openapi import as_json_schema
from tests.games.playing import move, new_game, play_round, started_game, state_of
from tests.tournaments.events import KNOCKOUT, Event, account
from tongist.accounts.models import User
from tongist.core.models import Note
from tournaments.models import League

ROUTES = ("replay/", "replay/index/", "replay/frames/")
BLUFF = 6


def score_a_round(game):
    play_round(game)
    clocks.score_round(game.id)


@pytest.fixture
def game(ada, ben):
    """Round 1 opened with a swap and a bluff, and has been scored. Round 2 has just been dealt."""
    game = started_game(ada, ben, hands=HANDS, jokers=1, target_score=2000)
    move(game, ben, type="swap", card="3D")
    move(game, ben, type="play", card="7H", claim="AH")
    move(game, ada, type="play", card="9H")
    score_a_round(game)
    return game


def told(*arguments):
    call_command("replay", *map(str, arguments), stdout=(out := StringIO()))
    return out.getvalue()


def test_each_viewpoint_sees_what_it_saw_then(api, game, ada):
    def frame(seat):
        return api(ada).get(url(game, "replay/"), {"seq": BLUFF, "seat": seat}).json()

    whole = frame("")
    assert whole["text"] == "ben played 7H face down, claiming AH."
    assert set(whole["state"]["hands"][0]) == set(HANDS[0].split())
    assert whole["state"]["draw_pile"][-1] == "3D"
    assert {"type": "play", "card": "10H"} in whole["legal_moves"]
    assert frame(" Ben ") == frame(1)
    assert frame(1)["legal_moves"] == whole["legal_moves"]
    for other in (0, "spectator"):
        assert frame(other)["state"]["trick"] == [{"seat": 1, "card": None, "claim": "AH", "as": None}]
        assert not [card for card in [*HANDS[1].split(), "2C"] if card in json.dumps(frame(other))]


def test_the_deal_in_play_is_open_to_nobody(api, game, ada, ben, organiser):
    User.objects.filter(id=organiser.id).update(is_superuser=True)
    dealt = state_of(game).seq
    first_round, waiting = started_game(ada, ben), new_game(ada, ben)
    for reader in (ada, organiser):
        get = api(reader).get
        assert refusal(get(url(game, "replay/"), {"seq": dealt}))[:2] == (409, "round_in_play")
        last = get(url(game, "replay/")).json()
        assert (last["seq"], last["type"], last["state"]["hands"]) == (dealt - 1, "round_scored", [[], []])
        assert get(url(game, "replay/frames/")).json()["results"][-1] == last
        assert get(url(game, "replay/frames/"), {"after": dealt - 1}).json() == {"results": [], "next": None}
        assert len(get(url(game, "replay/index/")).json()["events"]) == dealt - 1
        assert get(url(first_round, "replay/")).json()["type"] == "seat_ready"
        assert {get(url(waiting, route)).status_code for route in ROUTES} == {409}
    assert "dealt round 2" not in told(game.id)
    with pytest.raises(CommandError, match="not over"):
        told(game.id, "--seq", dealt)


def test_onlookers_wait_for_the_end(api, game, ada, cy):
    def statuses():
        return [{api(reader).get(url(game, route)).status_code for route in ROUTES} for reader in (cy, None)]

    assert statuses() == [{403}, {401}]
    move(game, ada, type="resign")
    assert statuses() == [{200}, {200}]


def test_a_leagues_staff_review_its_games_and_outsiders_find_nothing(api, client, run_tasks, organiser, cy):
    cup = Event(api, run_tasks, organiser, [KNOCKOUT], 2, rules={"target_score": 2000})
    cup.do("start/")
    run_tasks()
    League.objects.update(is_public=False)
    User.objects.filter(id=cy.id).update(is_superuser=True)
    game = Game.objects.get()
    score_a_round(game)
    readers = (organiser, account("p01"), cy, None)
    assert [api(reader).get(url(game, "replay/")).status_code for reader in readers] == [200, 200, 404, 404]
    assert client.get(f"/games/{game.id}/replay/").status_code == 404
    League.objects.update(is_public=True)
    assert api(cy).get(url(game, "replay/")).status_code == 403
    assert client.get(f"/games/{game.id}/replay/").status_code == 200


def test_a_rulings_words_are_for_the_table_and_a_voided_deal_opens(api, ada, ben, cy, organiser, monkeypatch):
    game = started_game(ada, ben, host=uuid.uuid4())
    seq = rulings.rule(game.id, organiser, "void_round", {"round": 1}, Note(text="Misdeal"))
    monkeypatch.setattr("games.access._hosts.may_watch", lambda user, host: True)
    monkeypatch.setattr("games.access._hosts.ruling_words", lambda host, game: {seq: "Misdeal\x1b[2J"})
    frame = api(ada).get(url(game, "replay/")).json()
    assert (frame["seq"], frame["actor"], frame["ruling"]) == (seq, "referee", "Misdeal\x1b[2J")
    assert "Reason: Misdeal [2J" in told(game.id)
    move(game, ada, type="resign")
    assert api(cy).get(url(game, "replay/"), {"seq": seq}).json()["ruling"] is None


def test_bad_queries_name_their_field(api, game, ada):
    for field, value in [("seq", 0), ("seq", 9999), ("seq", "x"), ("seat", 2), ("seat", "zed")]:
        answer = api(ada).get(url(game, "replay/"), {field: value})
        assert (answer.status_code, answer.json()["field"]) == (400, field)


def test_frames_come_in_pages_and_every_answer_fits_the_document(api, game, ada):
    client, seqs = api(ada), []
    page = {"next": url(game, "replay/frames/?limit=10")}
    while page["next"]:
        page = client.get(page["next"]).json()
        seqs += [frame["seq"] for frame in page["results"]]
    assert seqs == list(range(1, state_of(game).seq))

    document = as_json_schema(client.get("/api/v1/schema/").json())
    for route in ROUTES:
        (content,) = document["paths"][url("{id}", route)]["get"]["responses"]["200"]["content"].values()
        validator = Draft202012Validator(content["schema"] | {"components": document["components"]})
        for seat in ("all", 1):
            validator.validate(client.get(url(game, route), {"seat": seat, "limit": 9}).json())


def test_the_command_tells_a_game_from_its_id(game):
    assert "Hearts were led, and ada played 9H: the highest" in told(game.id)
    assert "Rule: Each card collected scores its points." in told(game.id)
    assert "Trick: ben 7H claiming AH" in told(game.id, "--seq", BLUFF)
    assert "Trick: ben ?? claiming AH" in told(game.id, "--seq", BLUFF, "--seat", "ada")
    for unknown, words in [(uuid.uuid4(), "no game"), ("nonsense", "neither a game's id nor a file")]:
        with pytest.raises(CommandError, match=words):
            told(unknown)


def test_the_command_tells_a_record_with_no_database(api, ada, ben, tmp_path, django_assert_num_queries):
    game, file = started_game(ada, ben), tmp_path / "record.json"
    move(game, ada, type="resign")
    text = json.dumps(api().get(url(game, "record/")).json(), indent=2)
    file.write_text(text, encoding="utf-16")
    with django_assert_num_queries(0):
        assert "The game is over: 1. Seat 2, 2. Seat 1." in told(file)
    for damaged, words in [
        (text.replace("resigned", "absent"), "Event 5"),
        (text[:99], "not a game's record"),
    ]:
        file.write_text(damaged)
        with pytest.raises(CommandError, match=words):
            told(file)
