"""Seatings that algorithm 1 must give for ever. docs/seating-algorithm.md describes the file."""

import hashlib
import json
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace

from tournaments.formats import stages
from tournaments.formats.groups import with_groups
from tournaments.formats.values import Competition, Outcome, Result, Settings, StageRecord

CASES = json.loads(Path(__file__).with_name("seatings-1.json").read_bytes())


def played(entrants, draw, settings, leaves):
    """Each round, as its stage, its number and its tables."""
    records = tuple(StageRecord(msgspec.convert(one, Settings)) for one in settings)
    competition, last = Competition(tuple(map(str, range(entrants))), records, draw=draw), None
    while (round_ := stages.next_round(competition, last)).seatings:
        last = round_.stage, round_.number
        if round_.groups is not None:
            competition = with_groups(competition, round_.stage, round_.groups)
        yield [*last, [[one.group, one.number, one.label, " ".join(one.entries)] for one in round_.seatings]]
        records = list(competition.stages)
        record = records[round_.stage - 1]
        results = tuple(result_at(table, *last) for table in round_.seatings)
        records[round_.stage - 1] = replace(record, results=record.results + results)
        competition = replace(competition, stages=tuple(records), withdrawn=frozenset(leaves))


def result_at(table, stage, round_):
    order = sorted(
        table.entries, key=lambda entry: hashlib.sha256(f"{stage} {round_} {entry}".encode()).digest()
    )
    outcomes = tuple(Outcome(entry, order.index(entry) + 1) for entry in table.entries)
    return Result(round_, table.number, outcomes, table.group)


@pytest.mark.parametrize("name", CASES)
def test_algorithm_1_seats_as_it_always_did(name):
    case = CASES[name]
    assert list(played(case["entrants"], case["draw"], case["stages"], case["leaves"])) == case["rounds"]
