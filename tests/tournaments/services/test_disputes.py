import pytest

from tests.tournaments.events import KNOCKOUT, SWISS, account
from tests.tournaments.services.refereeing import dispute, game_at, give_win, refused, rule, statuses
from tournaments.services.disputes import disputes
from tournaments.services.play import progress


def dispute_and_finish(cup, name):
    raised = dispute(name)
    cup.play_games()
    return raised


def sweep(cup):
    progress.sweep()
    disputes.sweep()
    cup.run_tasks()


def test_only_a_seated_player_disputes_and_not_for_ever(event, ada):
    event(KNOCKOUT).start()
    game = game_at("p01")
    with refused("not_seated"):
        disputes.open_dispute(ada, game, "Rigged")
    with refused("reason"):
        disputes.open_dispute(account("p01"), game, " \r\n")
    for _ in range(disputes.MOST_PER_PLAYER_AND_GAME):
        raised = dispute("p01")
        with refused("already_disputed"):
            dispute("p01")
        with refused("forbidden"):
            disputes.comment(account("p02"), raised, "I was at the next table")
        rule(game, "dismiss", dispute=raised)
    with refused("too_many_disputes"):
        dispute("p01")


@pytest.mark.slow
def test_a_dispute_holds_one_semi_final_and_not_the_other(event):
    cup = event(KNOCKOUT, entries=8).start()
    raised = dispute_and_finish(cup, "p08")
    assert statuses(2) == ["held", "playing"]
    give_win("p08", dispute=raised)
    assert (statuses(2), cup.seating(2)) == (["playing"] * 2, [["p04", "p08"], ["p02", "p03"]])


def test_a_dispute_holds_one_swiss_group_and_not_another(event):
    cup = event({**SWISS, "groups": 2}, entries=8).start()
    raised = dispute_and_finish(cup, "p01")
    assert statuses(2) == ["held", "held", "playing", "playing"]
    rule(raised.game, "dismiss", dispute=raised)
    assert statuses(2) == ["playing"] * 4


def test_a_dispute_holds_no_round_of_a_round_robin_but_does_hold_the_playoff(event):
    cup = event({"format": "round_robin", "table_size": 2, "advance": 2}, KNOCKOUT).start()
    dispute_and_finish(cup, "p04")
    assert statuses(2) == ["playing"] * 2
    cup.play_games()
    cup.play_games()
    assert statuses(1, stage=2) == ["held"]


def test_a_round_waits_for_the_window_and_an_unanswered_dispute_lapses(event, clock):
    cup = event(KNOCKOUT, dispute_window_seconds=60, dispute_lapse_seconds=100).start()
    cup.play_games()
    clock.advance(59)
    sweep(cup)
    assert statuses(2) == ["seated"]
    raised = dispute("p04")
    disputes.comment(account("p01"), raised, "It was not")
    clock.advance(99)
    sweep(cup)
    assert statuses(2) == ["held"]
    clock.advance(1)
    sweep(cup)
    assert statuses(2) == ["playing"]
    with refused("dispute_closed"):
        give_win("p04", dispute=raised)


def test_an_answered_dispute_does_not_lapse(event, clock, organiser):
    cup = event(KNOCKOUT, dispute_lapse_seconds=100).start()
    disputes.comment(organiser, dispute_and_finish(cup, "p04"), "I am looking at it")
    clock.advance(101)
    sweep(cup)
    assert statuses(2) == ["held"]


def test_a_replayed_table_has_its_own_window(event, clock):
    cup = event(KNOCKOUT, dispute_window_seconds=60).start()
    cup.play_games()
    rule(game_at("p04"), "replay")
    clock.advance(61)
    cup.play_games()
    assert statuses(2) == ["seated"]
    clock.advance(60)
    sweep(cup)
    assert statuses(2) == ["playing"]
