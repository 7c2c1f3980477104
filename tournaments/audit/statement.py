"""Says what a bundle that holds has shown, and what it cannot show."""

from collections.abc import Iterator

import msgspec

from games.audit.statement import acts_on_trust, counted, key_on_trust, section
from games.engine.state import Status
from tournaments.audit.bundle import Table
from tournaments.audit.checking import CheckedBundle

STANDINGS_SHOWN = 10


def statement(checked: CheckedBundle, *, pinned: bool) -> list[str]:
    bundle = checked.bundle
    heading, names = bundle.tournament, {entry.id: entry.name for entry in bundle.entries}
    games = [game for table in bundle.tables for game in table.games]
    results = sum(table.result is not None for table in bundle.tables)
    events = sum(game.state.seq for game in checked.games.values())
    in_play = [f"game {game.id} is still in play" for game in games if game.record is None]
    return [
        f"The bundle of {heading.name} ({heading.id}, {heading.status}) holds, "
        f"as of {msgspec.to_builtins(bundle.exported_at)}.",
        "A later ruling may exist: fetch the bundle again to find out.",
        *section(
            "Standings"
            if len(bundle.standings) <= STANDINGS_SHOWN
            else f"Standings, the first {STANDINGS_SHOWN}",
            (
                f"{row['rank']}. {names[row['entry']]}, points {row['points'].rstrip('0').rstrip('.')}"
                for row in bundle.standings[:STANDINGS_SHOWN]
            ),
        ),
        *section(
            "Checked",
            [
                f"the signature, by the pinned key {bundle.public_key}" if pinned else "the signature",
                f"{counted(len(checked.games), 'record')} of {counted(events, 'event')}: "
                "every chain, signature, shuffle, move, timeout and score",
                f"{counted(results - len(checked.typed), 'result')} of {results}, from the records and seats",
                f"{counted(sum(len(game.reasons) for game in games), 'reason')} for rulings"
                if bundle.with_reasons
                else "no reasons for rulings: only the staff's bundle has them",
                f"the standings of all {len(bundle.standings)}, worked out again",
            ],
        ),
        *(section("Not included", in_play) if in_play else []),
        *section("Taken on trust", _on_trust(checked, pinned)),
    ]


def _on_trust(checked: CheckedBundle, pinned: bool) -> Iterator[str]:
    bundle = checked.bundle
    if not pinned:
        yield key_on_trust(bundle.public_key)
    yield f"{counted(len(checked.typed), 'result')} typed in, on the organiser's word"
    yield "the seeds, who was seated with whom, absences excused, departures, penalties and the journal"
    yield "the server's clock, and that each move came from its player: receipts are their evidence"
    for table in bundle.tables:
        for game in table.games:
            if record := checked.games.get(game.id):
                if record.state.deals and game.void and not record.state.void:
                    yield _overridden(table, str(game.id), finished=record.state.status is Status.FINISHED)
                yield from (f"game {game.id}, {act}" for act in acts_on_trust(record))


def _overridden(table: Table, game: str, *, finished: bool) -> str:
    """No ruling in the game set it aside, so nothing but the organiser's word did."""
    if finished:
        return f"WARNING: {table}: the result of game {game} was set aside, with no ruling in its record"
    return f"{table}: game {game} was dealt, and is not counted"
