"""Races between real database connections, one for each thread."""

import threading
from contextlib import suppress
from functools import partial

import pytest

from tests.games.services.test_races import at_once
from tests.tournaments.events import KNOCKOUT, SWISS, account, resign_in_turn
from tests.tournaments.services.refereeing import dispute, game_at, give_win, rule
from tournaments.models import JournalEntry, Ruling
from tournaments.services.base import journal
from tournaments.services.leagues import ratings
from tournaments.services.play import progress

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def overlap(monkeypatch):
    """After `overlap()`, whoever is about to write the journal waits a while for a rival to get there too."""
    meeting, record = threading.Barrier(2), journal.record

    def record_together(*arguments, **options):
        with suppress(threading.BrokenBarrierError):
            meeting.wait(0.3)
        record(*arguments, **options)

    return lambda: monkeypatch.setattr(journal, "record", record_together)


def times(action):
    return JournalEntry.objects.filter(action=action).count()


@pytest.mark.slow
def test_a_double_click_starts_once(event, overlap):
    cup = event(SWISS)
    overlap()
    answers = at_once(*[partial(cup.post, "start/")] * 3)
    assert sorted(answer.status_code for answer in answers) == [200, 409, 409]
    assert (times("round_seated"), len(cup.open_games())) == (1, 2)


@pytest.mark.slow
def test_a_double_click_and_a_worker_publish_once(event, overlap):
    cup = event(SWISS, draft_rounds=True).start()
    publish = partial(cup.post, cup.round() + "publish/")
    overlap()
    first, second, worker = at_once(publish, publish, partial(progress.advance, cup.id))
    assert (first.status_code, second.status_code, worker) == (200, 200, None)
    assert (times("published"), len(cup.open_games())) == (1, 2)


@pytest.mark.slow
def test_an_organiser_and_two_workers_seat_the_next_round_once(event, overlap):
    cup = event(SWISS, entries=5).start()
    for game in cup.open_games():
        resign_in_turn(game, strength=str)
    withdraw, advance = partial(cup.post, cup.entry("p01") + "withdraw/"), partial(progress.advance, cup.id)
    overlap()
    answer, *workers = at_once(withdraw, advance, advance)
    assert (answer.status_code, workers) == (200, [None, None])
    seated = [name for table in cup.seating(2) for name in table if name != "p01"]
    assert (times("round_seated"), sorted(seated)) == (2, ["p02", "p03", "p04", "p05"])


def test_the_last_place_goes_to_one_of_those_who_want_it(event, overlap):
    cup = event(SWISS, entries=1, capacity=2)
    clients = {name: cup.api(account(name)) for name in ("ada", "ben", "cy")}
    overlap()
    answers = at_once(
        *(partial(c.post, cup.path + "entries/", {"player": name}) for name, c in clients.items())
    )
    assert sorted(answer.json()["status"] for answer in answers) == ["entered", "waiting", "waiting"]


@pytest.mark.slow
def test_a_ruling_and_the_workers_seat_one_final(event, overlap):
    cup = event(KNOCKOUT).start()
    for game in cup.open_games():
        resign_in_turn(game, strength=lambda name: -int(name[1:]))
    overlap()
    workers = partial(progress.advance, cup.id), partial(ratings.catch_up, cup.league)
    ruling, *done = at_once(partial(give_win, "p04"), *workers)
    assert (ruling, done) == (Ruling.objects.get(), [None, None])
    assert (cup.seating(2), len(cup.open_games())) == ([["p02", "p04"]], 1)


@pytest.mark.slow
def test_a_dispute_is_ruled_on_once(event, overlap):
    cup = event(KNOCKOUT).start()
    game, raised = cup.deal("p01"), dispute("p01")
    overlap()
    answers = at_once(*[partial(rule, game, "adjust_score", dispute=raised, seat=0, points=5)] * 2)
    assert {getattr(answer, "code", "ruled") for answer in answers} == {"ruled", "dispute_closed"}
    assert game_at("p01").seats.get(number=0).score == 5


@pytest.mark.slow
def test_of_two_results_drawn_at_one_seq_only_one_is_saved(event, overlap):
    cup = event(SWISS, over_the_board=True).start()
    players, seq = cup.table_of("p01")["players"], cup.get("head/").json()["seq"]
    overlap()
    sendings = [partial(cup.type_result, (a, 1), (b, 2), seq=seq) for a, b in (players, players[::-1])]
    assert sorted(answer.status_code for answer in at_once(*sendings)) == [200, 409]
    assert times("result_typed") == 1
