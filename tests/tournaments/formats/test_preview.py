import pytest

from tests.tournaments.formats.events import SIZES, competition_of, play_stage
from tournaments.formats.preview import preview
from tournaments.formats.stages import Unworkable
from tournaments.formats.values import Settings


@pytest.mark.parametrize("format_", ["swiss", "round_robin", "knockout", "double_elimination"])
def test_the_preview_is_what_is_then_played(format_):
    for entrants in SIZES:
        sides, groups = (2, 1) if format_ == "double_elimination" else (2 + entrants % 5, 1 + entrants // 20)
        settings = Settings(format_, sides, 1, third_place=True, groups=groups)
        _, rounds = play_stage(competition_of(entrants, settings))
        [stage] = preview([settings], entrants)
        assert [[*one.tables, *[1] * one.byes] for one in stage.rounds if "if needed" not in one.label] == [
            sorted((len(one.entries) for one in round_), reverse=True) for round_ in rounds
        ]


def test_stages_follow_one_another_and_a_wide_cut_takes_everyone():
    settings = [Settings("swiss", 4, 3, advance=16), Settings("knockout", 2, third_place=True, advance=1)]
    swiss, playoff = preview(settings, 11)
    assert [one.tables for one in swiss.rounds] == [[4, 4, 3]] * 3
    assert (playoff.entrants, playoff.rounds[0].byes) == (11, 5)
    assert playoff.rounds[-1].label == "Final, Third place"


def test_a_round_robin_counts_the_pairs_that_meet_again():
    assert preview([Settings("round_robin", 4, 5)], 16)[0].repeats == 0
    assert preview([Settings("round_robin", 4, 3)], 4)[0].repeats == 6


def test_too_few_entries_for_the_groups_are_refused_by_stage():
    with pytest.raises(
        Unworkable, match="Stage 2 needs at least 6 entries for its 3 groups and would have 4"
    ):
        preview([Settings("swiss", 4, advance=4), Settings("round_robin", 2, groups=3)], 20)
