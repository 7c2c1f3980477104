"""Plays whole competitions on the pure formats. Entries are named by seed: "01" is the best."""

from msgspec.structs import replace

from tournaments.formats import stages
from tournaments.formats.values import Competition, Outcome, Result, StageRecord

SIZES = range(2, 71)


def competition_of(entrants, *settings, **more):
    entries = tuple(f"{seed:02}" for seed in range(1, entrants + 1))
    return Competition(entries, tuple(map(StageRecord, settings)), **more)


def with_stage(competition, stage, **changes):
    records = list(competition.stages)
    records[stage - 1] = replace(records[stage - 1], **changes)
    return replace(competition, stages=tuple(records))


def opened(competition, stage=1):
    return with_stage(competition, stage, groups=stages.open_stage(competition, stage))


def by_seed(entries):
    return [Outcome(entry, sorted(entries).index(entry) + 1) for entry in entries]


def by_chance(chance, absences=0.0):
    """Places are often shared."""

    def outcomes_of(entries):
        absent = [chance.random() < absences for _ in entries]
        return [
            Outcome(
                entry, chance.randint(1, 6), chance.randint(0, 200), 0, away, away and chance.random() < 0.3
            )
            for entry, away in zip(entries, absent, strict=True)
        ]

    return outcomes_of


def finish(competition, stage, round_, seatings, outcomes_of=by_seed):
    results = [Result(round_, one.number, tuple(outcomes_of(one.entries)), one.group) for one in seatings]
    return with_stage(competition, stage, results=(*competition.stages[stage - 1].results, *results))


def play_stage(competition, stage=1, outcomes_of=by_seed, after_round=lambda competition, _: competition):
    """Returns the competition, and the seatings of each round that was needed."""
    competition, rounds = opened(competition, stage), []
    for round_ in range(1, stages.round_count(competition, stage) + 1):
        if seatings := stages.seat_round(competition, stage, round_):
            rounds.append(seatings)
            competition = after_round(finish(competition, stage, round_, seatings, outcomes_of), seatings)
    return competition, rounds


def seated(seatings):
    return [entry for seating in seatings for entry in seating.entries]
