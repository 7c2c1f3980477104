"""Checks a whole bundle, and works its standings out again."""

import re
from collections.abc import Collection
from itertools import zip_longest
from typing import NamedTuple

from games.audit import Checked, reader
from games.engine.rules import MAX_PLAYERS, MIN_PLAYERS
from tongist.core.keys.signatures import is_signed_by
from tournaments.audit.bundle import TIE_BREAKS, Bundle, Table, signed_message
from tournaments.audit.conversion import competition_in, standing_rows
from tournaments.audit.tables import BundleFault, TableChecker

_DECIMAL = re.compile(r"-?[0-9]{1,6}(\.[0-9]{1,2})?")


class CheckedBundle(NamedTuple):
    bundle: Bundle
    games: dict[str, Checked]
    typed: list[Table]  # whose results rest on the organiser's word


def check_bundle(document: reader.Json, pinned: Collection[str] = ()) -> CheckedBundle:
    """Raises a `BundleFault`, or `Unreadable` if it has not the shape of a bundle."""
    bundle = reader.shaped(document, Bundle)
    message = signed_message(document)
    _check_settings(bundle)
    _check_layout(bundle)
    tables = TableChecker(bundle)
    for table in bundle.tables:
        tables.check(table)
    _check_standings(bundle)
    # Last, because each check above can say where a changed bundle was changed.
    if not is_signed_by(bundle.public_key, message, str(document.get("signature"))):
        raise BundleFault("The signature is not valid: the bundle was changed after it was signed.")
    if pinned and bundle.public_key.lower() not in pinned:
        raise BundleFault(f"The signature is by the key {bundle.public_key}, which you did not pin.")
    return CheckedBundle(bundle, tables.games, tables.typed)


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


def _check_standings(bundle: Bundle) -> None:
    try:
        due = standing_rows(competition_in(bundle))
    except (LookupError, ValueError, ArithmeticError):
        raise BundleFault("The tables do not fit the stages' formats, so they give no standings.") from None
    for line, rows in enumerate(zip_longest(bundle.standings, due), start=1):
        stated, worked_out = map(reader.canonical, rows)
        if stated != worked_out:
            raise BundleFault(f"Line {line} of the standings is {stated}, and the results give {worked_out}.")
