from collections import Counter
from random import Random

from tests.tournaments.formats.events import SIZES, by_seed, competition_of, play_stage, seated
from tournaments.formats.standings import standings
from tournaments.formats.values import Outcome, Settings

DOUBLE = Settings("double_elimination", 2)


def test_all_but_the_champion_lose_exactly_twice():
    chance, resets = Random(1), set()

    def coin(entries):
        return [Outcome(entry, place) for place, entry in enumerate(chance.sample(entries, len(entries)), 1)]

    for entrants in SIZES:
        event, rounds = play_stage(competition_of(entrants, DOUBLE), 1, coin)
        losses, out_in = Counter(), {}
        for result in event.stages[0].results:
            assert all(losses[outcome.entry] < 2 for outcome in result.outcomes)
            for loser in result.outcomes[1:]:
                losses[loser.entry] += 1
                out_in[loser.entry] = result.round
        champion, *others = [row.entry for row in standings(event)]
        reset = rounds[-1][0].label == "Grand final reset"
        resets.add(reset)
        assert losses[champion] == reset
        assert [losses[entry] for entry in others] == [2] * (entrants - 1)
        assert [out_in[entry] for entry in others] == sorted(map(out_in.get, others), reverse=True)
        byes = sorted(seated(one for round_ in rounds for one in round_ if len(one.entries) == 1))
        assert byes == list(event.entries[: (1 << (entrants - 1).bit_length()) - entrants])
    assert resets == {True, False}


def test_the_first_to_drop_in_never_meet_an_old_opponent():
    for entrants in range(5, 71):
        _, rounds = play_stage(competition_of(entrants, DOUBLE))
        pairs = [frozenset(one.entries) for round_ in rounds[:3] for one in round_]
        assert len(set(pairs)) == len(pairs)


def test_tables_are_labelled():
    _, rounds = play_stage(competition_of(6, DOUBLE))
    assert [sorted({one.label for one in round_}) for round_ in rounds] == [
        ["Winners' round 1"],
        ["Winners' round 2"],
        ["Losers' round 1", "Winners' final"],
        ["Losers' round 2"],
        ["Losers' final"],
        ["Grand final"],
    ]


def test_an_absence_from_the_grand_final_earns_no_reset():
    meetings = iter([by_seed(["01", "02"]), [Outcome("01", 2, absent=True), Outcome("02", 1)]])
    event, rounds = play_stage(competition_of(2, DOUBLE), 1, lambda _: next(meetings))
    assert len(rounds) == 2
    assert standings(event)[0].entry == "02"
