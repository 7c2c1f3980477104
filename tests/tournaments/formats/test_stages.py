from itertools import combinations
from random import Random

import pytest
from msgspec.structs import replace

from tests.tournaments.formats.events import SIZES, by_chance, competition_of, opened, play_stage, seated
from tournaments.formats import stages
from tournaments.formats.registry import format_of
from tournaments.formats.separation import Qualifier, keep_apart
from tournaments.formats.standings import standings
from tournaments.formats.values import Penalty, Settings

PLAYOFF = Settings("knockout", 2)
SEQUENCES = {
    "knockout": lambda sides: [Settings("knockout", sides, advance_per_table=sides // 2, third_place=True)],
    "double elimination": lambda _: [Settings("double_elimination", 2)],
    "swiss and a cut": lambda sides: [Settings("swiss", sides, 2, advance=8), Settings("knockout", sides)],
    "groups and a playoff": lambda sides: [
        Settings("round_robin", sides, 2 if sides == 2 else 1, groups=5, advance=12),
        Settings("double_elimination", 2),
    ],
    "heats, groups and a final": lambda sides: [
        Settings("knockout", sides, groups=3, advance=10),
        Settings("swiss", 2, 2, groups=2, advance=3),
        Settings("round_robin", 2, advance=1),
    ],
}


class Mishaps:
    """Checks each round as it is played, and then lets somebody leave."""

    def __init__(self, chance, stage):
        self.chance, self.stage, self.absent = chance, stage, set()

    def __call__(self, event, seatings):
        record, entries = event.stages[self.stage - 1], seated(seatings)
        gone = event.withdrawn | event.disqualified
        assert len(set(entries)) == len(entries)
        assert not (gone | self.absent) & set(entries)
        assert len({(one.group, one.number) for one in seatings}) == len(seatings)
        for one in seatings:
            assert 1 <= len(one.entries) <= record.settings.sides
            assert set(one.entries) <= set(record.groups[one.group - 1])
        if format_of(record.settings).is_bracket:
            self.absent = {one.entry for result in record.results for one in result.outcomes if one.absent}
        else:
            staying = [set(group) - gone for group in record.groups]
            assert set(entries) == {entry for group in staying if len(group) > 1 for entry in group}
        how = self.chance.choice(["withdrawn", "disqualified", None, None])
        return replace(event, **{how: getattr(event, how) | {self.chance.choice(entries)}}) if how else event


@pytest.mark.slow
@pytest.mark.parametrize("sequence", SEQUENCES)
def test_every_size_plays_to_an_end_through_absences_and_withdrawals(sequence):
    chance = Random(1)
    for entrants in SIZES:
        settings = SEQUENCES[sequence](2 + entrants % 5)
        event, absent = competition_of(entrants, *settings, draw=entrants), set()
        for stage in range(1, len(settings) + 1):
            barred = event.withdrawn | event.disqualified | absent
            mishaps = Mishaps(chance, stage)
            event, _ = play_stage(event, stage, by_chance(chance, absences=0.1), mishaps)
            field = {entry for group in event.stages[stage - 1].groups for entry in group}
            if stage > 1:
                eligible = {entry for group in event.stages[stage - 2].groups for entry in group} - barred
                assert field <= eligible
                assert len(field) == min(len(eligible), settings[stage - 2].advance)
            absent = mishaps.absent
        rows = standings(event)
        assert sorted(row.entry for row in rows) == list(event.entries)
        assert [row.rank for row in rows] == list(range(1, entrants + 1))
        order = [(row.entry in event.disqualified, -row.stage) for row in rows]
        assert order == sorted(order)


def test_groups_are_snaked_and_fewer_if_too_few_are_left():
    event = competition_of(7, Settings("round_robin", 2, groups=3))
    assert stages.open_stage(event, 1) == (("01", "06", "07"), ("02", "05"), ("03", "04"))
    fewer = replace(event, withdrawn=frozenset({"01"}), disqualified=frozenset({"07"}))
    assert stages.open_stage(fewer, 1) == (("02", "05", "06"), ("03", "04"))


@pytest.mark.parametrize("format_", ["swiss", "round_robin", "knockout", "double_elimination"])
@pytest.mark.parametrize("entrants", [0, 1])
def test_fewer_than_two_have_nothing_to_play(format_, entrants):
    event = opened(competition_of(entrants, Settings(format_, 2, 3)))
    assert (stages.round_count(event, 1), stages.seat_round(event, 1, 1)) == (0, [])
    assert len(standings(event)) == entrants


def test_the_cut_is_even_and_a_spare_place_goes_to_the_best_next_placed():
    event, _ = play_stage(competition_of(12, Settings("round_robin", 2, groups=3, advance=4), PLAYOFF))
    assert sorted(*stages.open_stage(event, 2)) == ["01", "02", "03", "04"]
    penalised = replace(event, penalties=(Penalty("04", 1, "0.5"),))
    assert sorted(*stages.open_stage(penalised, 2)) == ["01", "02", "03", "05"]
    assert "06" in stages.open_stage(replace(event, withdrawn=frozenset({"01"})), 2)[0]


def test_swiss_seats_by_points_after_penalties_and_ignores_later_results():
    event, rounds = play_stage(competition_of(8, Settings("swiss", 2, 3)))
    assert stages.seat_round(event, 1, 2) == rounds[1]
    assert "01" in rounds[1][0].entries
    penalised = replace(event, penalties=(Penalty("01", 1, "10"),))
    assert "01" not in seated(stages.seat_round(penalised, 1, 2)[:1])


@pytest.mark.parametrize(
    ("groups", "each", "sides", "advance", "first_meeting"),
    [
        *((groups, 2, 2, 1, (2 * groups - 1).bit_length()) for groups in range(2, 18)),
        (2, 4, 2, 1, 2),
        (4, 4, 2, 1, 3),
        (8, 4, 2, 1, 4),
        (3, 3, 3, 1, 2),
        (4, 2, 4, 2, 2),
        (4, 4, 4, 1, 2),
        (5, 5, 5, 1, 2),
        (6, 2, 6, 3, 2),
        (16, 2, 4, 1, 3),
    ],
)
def test_group_mates_cannot_meet_before_they_must(groups, each, sides, advance, first_meeting):
    chance, settings = Random(1), Settings("knockout", sides, advance_per_table=advance)
    for _ in range(5):
        qualifiers = [
            Qualifier(f"{position}:{group}", group, position)
            for position in range(each)
            for group in chance.sample(range(groups), groups)
        ]
        order = keep_apart(qualifiers, settings, 0)
        assert [entry[0] for entry in order] == [one.entry[0] for one in qualifiers]
        reaching = {}
        for table in format_of(settings).plan(settings, len(order)):
            reaching[table.key] = [
                entry
                for slot in table.slots
                for entry in ([order[slot.index]] if table.round == 1 else reaching[slot.table])
            ]
            if table.round < first_meeting:
                assert all(one[2:] != other[2:] for one, other in combinations(reaching[table.key], 2))


def test_group_mates_are_dealt_into_different_groups():
    settings = Settings("round_robin", 2, groups=4, advance=8), Settings("round_robin", 2, groups=2)
    event, _ = play_stage(competition_of(16, *settings), 1, by_chance(Random(1)))
    for group in stages.open_stage(event, 2):
        assert [len(set(group) & set(earlier)) for earlier in event.stages[0].groups] == [1, 1, 1, 1]
