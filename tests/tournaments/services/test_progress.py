"""The sweep carries an event on when every other message is lost."""

from unittest.mock import Mock

import pytest

from games.services import clocks
from tests.support.tasks import run_commit_callbacks
from tests.tournaments.events import KNOCKOUT, SWISS, resign_in_turn
from tournaments.services.play import progress

STAGES = {
    "swiss and a cut": [{**SWISS, "rounds": 2, "advance": 3}, KNOCKOUT],
    "matches": [{"format": "round_robin", "table_size": 3, "rounds": 2, "games_per_table": 2}],
    "knockout": [{**KNOCKOUT, "third_place": True}],
    "double elimination": [{"format": "double_elimination"}],
}


@pytest.mark.slow
@pytest.mark.parametrize("anyone_comes", [True, False])
@pytest.mark.parametrize("stages", STAGES.values(), ids=STAGES)
def test_the_sweep_alone_finishes_an_event(event, clock, enqueued, stages, anyone_comes):
    cup = event(*stages, entries=5).start()
    while cup.status == "running":
        games = cup.open_games()
        assert games, "The event is stuck."
        for game in games:
            if anyone_comes:
                resign_in_turn(game, strength=str)
            else:
                clock.advance(600)
                clocks.run_clock(game.id)
        run_commit_callbacks()
        enqueued.clear()
        progress.sweep()
        assert "tournaments.advance" in cup.run_tasks()
    assert (cup.status, len(cup.points())) == ("finished", 5)


@pytest.mark.slow
def test_the_sweep_leaves_alone_what_waits_for_people(event):
    cup = event(SWISS).start()
    event(SWISS, draft_rounds=True).start()
    event(SWISS, over_the_board=True).start()
    event(SWISS, first_round_at="2099-01-01T20:00").start()
    paused = event(SWISS, draft_rounds=True).start()
    paused.do("pause/")
    paused.do(paused.round() + "publish/")
    cup.run_tasks()
    progress.sweep()
    assert cup.run_tasks() == paused.open_games() == []


def test_games_that_end_together_take_the_tournaments_lock_once(event, monkeypatch):
    cup = event({**SWISS, "table_size": 2, "rounds": 2}, entries=8).start()
    cup.run_tasks()
    first_round = cup.open_games()
    for game in first_round:
        resign_in_turn(game, strength=str)
    advance = Mock(wraps=progress.advance)
    monkeypatch.setattr(progress, "advance", advance)
    assert cup.run_tasks().count("tournaments.advance") == 4
    assert advance.call_count == 1
    assert len(set(cup.open_games()) - set(first_round)) == 4
