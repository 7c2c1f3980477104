"""Says what a bundle of version 1 has shown, and what it cannot show. A proof's statement shares parts."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

from games.audit import Checked
from games.audit.statement import (
    CLOCK_ON_TRUST,
    StatedOverride,
    Statement,
    acts_on_trust,
    counted,
    section,
    short,
    when,
)
from games.engine.state import Status
from tournaments.audit.bundle import Table
from tournaments.audit.checking import CheckedBundle

STANDINGS_SHOWN = 10
MOST_OF_A_KIND = 20


def statement(checked: CheckedBundle) -> Statement:
    bundle = checked.bundle
    names = {entry.id: entry.name for entry in bundle.entries}
    games = [(table, game) for table in bundle.tables for game in table.games]
    results = sum(table.result is not None for table in bundle.tables)
    in_play = [f"{table}: a game is still in play" for table, game in games if game.record is None]
    overrides = list(_overrides(checked, names))
    told = [
        f"The tournament is {bundle.tournament.status}, as of {when(bundle.exported_at)}.",
        "A later ruling may exist: fetch the bundle again to find out.",
        *standings_section(bundle.standings, names.__getitem__),
        *(overrides_section(overrides) if overrides else []),
        *section(
            "Checked",
            [
                records_checked(checked.games.values()),
                f"{counted(results - len(checked.typed), 'result')} of {results}, from the records and seats",
                f"{counted(sum(len(game.reasons) for _, game in games), 'reason')} for rulings"
                if bundle.with_reasons
                else "no reasons for rulings: only the staff's bundle has them",
                f"the standings of all {len(bundle.standings)}, worked out again",
            ],
        ),
        *(section("Not included", in_play) if in_play else []),
    ]
    on_trust = [
        f"{counted(len(checked.typed), 'result')} typed in, on the organiser's word",
        "the seeds, who was seated with whom, absences excused, departures, penalties and the journal: "
        "the tournament's proof checks these",
        CLOCK_ON_TRUST,
    ]
    return Statement(f"The bundle of {bundle.tournament.name}", told, on_trust, overrides)


def standings_section(rows: Sequence[dict[str, Any]], name_of: Callable[[str], str]) -> list[str]:
    staged = any(row["stage"] > 1 for row in rows)
    return section(
        "Standings" if len(rows) <= STANDINGS_SHOWN else f"Standings, the first {STANDINGS_SHOWN}",
        (
            f"{row['rank']}. {name_of(row['entry'])}, points {row['points'].rstrip('0').rstrip('.')}"
            + f" in stage {row['stage']}" * staged
            for row in rows[:STANDINGS_SHOWN]
        ),
    )


def overrides_section(overrides: Sequence[StatedOverride]) -> list[str]:
    """Each kind is cut short by itself, so that a thousand typed results cannot hide one swap."""
    seen, points = Counter[str](), []
    for override in overrides:
        seen[override.kind] += 1
        if seen[override.kind] <= MOST_OF_A_KIND:
            place = f"line {override.seq}, {when(override.at)}: " if override.seq and override.at else ""
            points.append(place + override.text)
    points += [
        f'{count - MOST_OF_A_KIND} more of the kind "{kind.replace("_", " ")}": --json lists them all'
        for kind, count in seen.items()
        if count > MOST_OF_A_KIND
    ]
    return section("Where a person stepped in", points or ["nowhere"])


def records_checked(games: Collection[Checked]) -> str:
    return (
        f"{counted(len(games), 'record')} of {counted(sum(game.state.seq for game in games), 'event')}: "
        "every chain, signature, shuffle, move, timeout and score"
    )


def _overrides(checked: CheckedBundle, names: dict[str, str]) -> Iterator[StatedOverride]:
    bundle = checked.bundle
    players = {entry.accounts[0]: entry.name for entry in bundle.entries if len(entry.accounts) == 1}
    for table in checked.typed:
        yield StatedOverride(None, "typed_result", None, None, f"{table}: its result was typed in")
    for penalty in bundle.penalties:
        text = f"a penalty of {float(penalty.points):g} for {names.get(penalty.entry, 'an unknown entry')}"
        yield StatedOverride(None, "penalty", None, None, text)
    for table in bundle.tables:
        for game in table.games:
            if record := checked.games.get(game.id):
                if record.state.deals and game.void and not record.state.void:
                    text = _set_aside(table, finished=record.state.status is Status.FINISHED)
                    yield StatedOverride(None, "game_set_aside", None, None, text)
                for act in acts_on_trust(record, lambda id_: players.get(id_, f"account {short(id_)}")):
                    yield act._replace(seq=None, text=f"{table}, event {act.seq}: {act.text}")


def _set_aside(table: Table, *, finished: bool) -> str:
    """No ruling in the game set it aside, so nothing but the organiser's word did."""
    if finished:
        return f"WARNING: {table}: the result of a game was set aside, with no ruling in its record"
    return f"{table}: a game was dealt, and is not counted"
