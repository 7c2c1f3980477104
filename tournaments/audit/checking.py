"""Checks a whole bundle, and works its standings out again."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from games.audit import Checked, reader
from games.engine.rules import MAX_PLAYERS, MIN_PLAYERS
from games.translation import gettext as _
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
        raise BundleFault(_("The signature is not valid: the bundle was changed after it was signed."))
    if pinned and key.lower() not in pinned:
        raise BundleFault(_("The signature is by the key {key}, which you did not pin.").format(key=key))


def check_standings(
    stated: Sequence[reader.Json], work_out: Callable[[], Sequence[reader.Json]], names: Mapping[str, str]
) -> None:
    try:
        due = work_out()
    except (LookupError, ValueError, ArithmeticError, TypeError):
        raise BundleFault(
            _("The tables do not fit the stages' formats, so they give no standings.")
        ) from None
    for line, (row, right) in enumerate(zip_longest(stated, due), start=1):
        if reader.canonical(row) != reader.canonical(right):
            raise BundleFault(_difference(line, row, right, names))


def _difference(
    line: int, row: reader.Json | None, right: reader.Json | None, names: Mapping[str, str]
) -> str:
    named, due = (
        names.get(str(one.get("entry")), _("an unknown entry")) if one else _("nobody")
        for one in (row, right)
    )
    if not row or not right or row.get("entry") != right["entry"]:
        return _("Line {line} of the standings has {named}, and the results give {due}.").format(
            line=line, named=named, due=due
        )
    wrong = next((name for name in right if repr(row.get(name)) != repr(right[name])), None)
    if wrong is None:
        return _("Line {line} of the standings has a figure that this format does not know.").format(
            line=line
        )
    field, stated, due = wrong.replace("_", " "), row.get(wrong), right[wrong]  # as the file names it
    return _(
        "Line {line} of the standings gives {named} {field} {stated}, and the results give {due}."
    ).format(line=line, named=named, field=field, stated=stated, due=due)


def _check_settings(bundle: Bundle) -> None:
    scoring = bundle.tournament.scoring
    decimals = [*scoring.place_points, *(penalty.points for penalty in bundle.penalties)]
    if not 2 <= len(scoring.place_points) <= MAX_PLAYERS or not all(map(_DECIMAL.fullmatch, decimals)):
        raise BundleFault(
            _("The points for places, or a penalty's, are not numbers that a tournament allows.")
        )
    if not set(scoring.tie_breaks) <= set(TIE_BREAKS):
        raise BundleFault(_("There is a tie-break that this format does not know."))
    entries = {entry.id for entry in bundle.entries}
    if len(entries) != len(bundle.entries):
        raise BundleFault(_("An entry is listed twice."))
    for number, stage in enumerate(bundle.stages, start=1):
        field = [entry for group in stage.groups for entry in group]
        if len(set(field)) != len(field) or not set(field) <= entries:
            raise BundleFault(
                _("Stage {number} has an entry twice, or one that is not in the tournament.").format(
                    number=number
                )
            )
        sides = stage.settings.sides
        if not MIN_PLAYERS <= sides <= MAX_PLAYERS or not 1 <= stage.settings.advance_per_table < sides:
            raise BundleFault(
                _("Stage {number} has tables of a size that a tournament does not allow.").format(
                    number=number
                )
            )


def _check_layout(bundle: Bundle) -> None:
    fields = {
        (stage_number, group_number): set(group)
        for stage_number, stage in enumerate(bundle.stages, start=1)
        for group_number, group in enumerate(stage.groups, start=1)
    }
    taken = set()
    for table in bundle.tables:
        if (table.status == "finished") != (table.result is not None):
            raise BundleFault(
                _("{table}: a table has a result if it has finished, and only then.").format(table=table)
            )
        if table.status == "void":
            continue
        if (place := (table.stage, table.round, table.group, table.number)) in taken:
            raise BundleFault(_("{table}: it is listed twice.").format(table=table))
        taken.add(place)
        seated = set(table.entries)
        if not 0 < len(seated) == len(table.entries) <= MAX_PLAYERS:
            raise BundleFault(
                _("{table}: a table seats 1 to {max_players} different entries.").format(
                    table=table, max_players=MAX_PLAYERS
                )
            )
        if not seated <= fields.get((table.stage, table.group), set()):
            raise BundleFault(_("{table}: it seats an entry that is not in this group.").format(table=table))
        if table.result is None:
            if bundle.tournament.status == "finished":
                raise BundleFault(
                    _("{table}: it has no result, though the tournament has finished.").format(table=table)
                )
        elif tuple(outcome.entry for outcome in table.result) != table.entries or any(
            not 1 <= outcome.place <= len(seated) or outcome.excused > outcome.absent
            for outcome in table.result
        ):
            raise BundleFault(
                _("{table}: its result does not give each of its entries a possible place.").format(
                    table=table
                )
            )
