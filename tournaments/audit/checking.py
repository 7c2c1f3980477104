"""Checks a whole bundle, and works its standings out again."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from games.audit import Checked, reader
from games.engine.rules import MAX_PLAYERS, MIN_PLAYERS
from tongist.core.keys.signatures import is_signed_by
from tournaments.audit.bundle import TIE_BREAKS, Bundle, Table, signed_message
from tournaments.audit.conversion import competition_in, standing_rows
from tournaments.audit.tables import BundleFault, TableChecker

_DECIMAL = re.compile(r"-?[0-9]{1,6}(\.[0-9]{1,2})?")


# Goes through the steps of a long check, and may show how far it is.
Progress = Callable[[Sequence[Any]], Iterable[Any]]
silently: Progress = iter


class CheckedBundle(NamedTuple):
    bundle: Bundle
    games: dict[str, Checked]
    typed: list[Table]  # whose results rest on the organiser's word


def check_bundle(
    document: reader.Json, pinned: Collection[str] = (), progress: Progress = silently
) -> CheckedBundle:
    """Raises a `BundleFault`, or `Unreadable` if it has not the shape of a bundle."""
    bundle = reader.shaped(document, Bundle)
    message = signed_message(document)
    _check_settings(bundle)
    _check_layout(bundle)
    tables = TableChecker(bundle)
    for table in progress(bundle.tables):
        tables.check(table)
    names = {entry.id: entry.name for entry in bundle.entries}
    check_standings(bundle.standings, lambda: standing_rows(competition_in(bundle)), names)
    check_signature(bundle.public_key, message, document, pinned)
    return CheckedBundle(bundle, tables.games, tables.typed)


def check_signature(key: str, message: str, document: reader.Json, pinned: Collection[str]) -> None:
    """It comes last, because each other check can say where a changed bundle was changed."""
    if not is_signed_by(key, message, str(document.get("signature"))):
        raise BundleFault("The signature is not valid: the bundle was changed after it was signed.")
    if pinned and key.lower() not in pinned:
        raise BundleFault(f"The signature is by the key {key}, which you did not pin.")


def check_standings(
    stated: Sequence[reader.Json], work_out: Callable[[], Sequence[reader.Json]], names: Mapping[str, str]
) -> None:
    try:
        due = work_out()
    except (LookupError, ValueError, ArithmeticError, TypeError):
        raise BundleFault("The tables do not fit the stages' formats, so they give no standings.") from None
    for line, (row, right) in enumerate(zip_longest(stated, due), start=1):
        if reader.canonical(row) != reader.canonical(right):
            raise BundleFault(f"Line {line} of the standings {_difference(row, right, names)}.")


def _difference(row: reader.Json | None, right: reader.Json | None, names: Mapping[str, str]) -> str:
    named, due = (
        names.get(str(one.get("entry")), "an unknown entry") if one else "nobody" for one in (row, right)
    )
    if not row or not right or row.get("entry") != right["entry"]:
        return f"has {named}, and the results give {due}"
    wrong = next((name for name in right if repr(row.get(name)) != repr(right[name])), None)
    if wrong is None:
        return "has a figure that this format does not know"
    return f"gives {named} {wrong.replace('_', ' ')} {row.get(wrong)}, and the results give {right[wrong]}"


def _check_settings(bundle: Bundle) -> None:
    scoring = bundle.tournament.scoring
    decimals = [*scoring.place_points, *(penalty.points for penalty in bundle.penalties)]
    if not 2 <= len(scoring.place_points) <= MAX_PLAYERS or not all(map(_DECIMAL.fullmatch, decimals)):
        raise BundleFault("The points for places, or a penalty's, are not numbers that a tournament allows.")
    if not set(scoring.tie_breaks) <= set(TIE_BREAKS):
        raise BundleFault("There is a tie-break that this format does not know.")
    entries = {entry.id for entry in bundle.entries}
    if len(entries) != len(bundle.entries):
        raise BundleFault("An entry is listed twice.")
    for number, stage in enumerate(bundle.stages, start=1):
        field = [entry for group in stage.groups for entry in group]
        if len(set(field)) != len(field) or not set(field) <= entries:
            raise BundleFault(f"Stage {number} has an entry twice, or one that is not in the tournament.")
        sides = stage.settings.sides
        if not MIN_PLAYERS <= sides <= MAX_PLAYERS or not 1 <= stage.settings.advance_per_table < sides:
            raise BundleFault(f"Stage {number} has tables of a size that a tournament does not allow.")


def _check_layout(bundle: Bundle) -> None:
    fields = {
        (stage_number, group_number): set(group)
        for stage_number, stage in enumerate(bundle.stages, start=1)
        for group_number, group in enumerate(stage.groups, start=1)
    }
    taken = set()
    for table in bundle.tables:
        if (table.status == "finished") != (table.result is not None):
            raise BundleFault(f"{table}: a table has a result if it has finished, and only then.")
        if table.status == "void":
            continue
        if (place := (table.stage, table.round, table.group, table.number)) in taken:
            raise BundleFault(f"{table}: it is listed twice.")
        taken.add(place)
        seated = set(table.entries)
        if not 0 < len(seated) == len(table.entries) <= MAX_PLAYERS:
            raise BundleFault(f"{table}: a table seats 1 to {MAX_PLAYERS} different entries.")
        if not seated <= fields.get((table.stage, table.group), set()):
            raise BundleFault(f"{table}: it seats an entry that is not in this group.")
        if table.result is None:
            if bundle.tournament.status == "finished":
                raise BundleFault(f"{table}: it has no result, though the tournament has finished.")
        elif tuple(outcome.entry for outcome in table.result) != table.entries or any(
            not 1 <= outcome.place <= len(seated) or outcome.excused > outcome.absent
            for outcome in table.result
        ):
            raise BundleFault(f"{table}: its result does not give each of its entries a possible place.")
