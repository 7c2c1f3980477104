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
    section,
    short,
    when,
)
from games.engine.state import Status
from games.translation import gettext as _
from games.translation import ngettext
from tournaments.audit.bundle import Table
from tournaments.audit.checking import CheckedBundle
from tournaments.audit.kinds import kind_in_words, status_in_words

STANDINGS_SHOWN = 10
MOST_OF_A_KIND = 20


def statement(checked: CheckedBundle) -> Statement:
    bundle = checked.bundle
    names = {entry.id: entry.name for entry in bundle.entries}
    games = [(table, game) for table in bundle.tables for game in table.games]
    results = sum(table.result is not None for table in bundle.tables)
    in_play = [
        _("{table}: a game is still in play").format(table=table)
        for table, game in games
        if game.record is None
    ]
    overrides = list(_overrides(checked, names))
    status, recorded = status_in_words(bundle.tournament.status), results - len(checked.typed)
    reasons = sum(len(game.reasons) for __, game in games)
    told = [
        _("The tournament is {status}, as of {when}.").format(status=status, when=when(bundle.exported_at)),
        _("A later ruling may exist: fetch the bundle again to find out."),
        *standings_section(bundle.standings, names.__getitem__),
        *(overrides_section(overrides) if overrides else []),
        *section(
            _("Checked"),
            [
                records_checked(checked.games.values()),
                ngettext(
                    "{count} result of {total}, from the records and seats",
                    "{count} results of {total}, from the records and seats",
                    recorded,
                ).format(count=recorded, total=results),
                ngettext("{count} reason for rulings", "{count} reasons for rulings", reasons).format(
                    count=reasons
                )
                if bundle.with_reasons
                else _("no reasons for rulings: only the staff's bundle has them"),
                _("the standings of all {count}, worked out again").format(count=len(bundle.standings)),
            ],
        ),
        *(section(_("Not included"), in_play) if in_play else []),
    ]
    on_trust = [
        ngettext(
            "{count} result typed in, on the organiser's word",
            "{count} results typed in, on the organiser's word",
            len(checked.typed),
        ).format(count=len(checked.typed)),
        _(
            "the seeds, who was seated with whom, absences excused, departures, penalties and the journal: "
            "the tournament's proof checks these"
        ),
        _(CLOCK_ON_TRUST),
    ]
    return Statement(
        _("The bundle of {tournament}").format(tournament=bundle.tournament.name), told, on_trust, overrides
    )


def standings_section(rows: Sequence[dict[str, Any]], name_of: Callable[[str], str]) -> list[str]:
    staged = any(row["stage"] > 1 for row in rows)
    words = (
        _("{rank}. {name}, points {points} in stage {stage}")
        if staged
        else _("{rank}. {name}, points {points}")
    )
    return section(
        _("Standings")
        if len(rows) <= STANDINGS_SHOWN
        else _("Standings, the first {standings_shown}").format(standings_shown=STANDINGS_SHOWN),
        (
            words.format(
                rank=row["rank"],
                name=name_of(row["entry"]),
                points=row["points"].rstrip("0").rstrip("."),
                stage=row["stage"],
            )
            for row in rows[:STANDINGS_SHOWN]
        ),
    )


def overrides_section(overrides: Sequence[StatedOverride]) -> list[str]:
    """Each kind is cut short by itself, so that a thousand typed results cannot hide one swap."""
    seen, points = Counter[str](), []
    for override in overrides:
        seen[override.kind] += 1
        if seen[override.kind] <= MOST_OF_A_KIND:
            text = override.text
            if override.seq and override.at:
                text = _("line {seq}, {when}: {text}").format(
                    seq=override.seq, when=when(override.at), text=text
                )
            points.append(text)
    points += [
        _('{count} more of the kind "{kind}": --json lists them all').format(
            count=count - MOST_OF_A_KIND, kind=kind_in_words(kind)
        )
        for kind, count in seen.items()
        if count > MOST_OF_A_KIND
    ]
    return section(_("Where a person stepped in"), points or [_("nowhere")])


def records_checked(games: Collection[Checked]) -> str:
    count = sum(game.state.seq for game in games)
    records = ngettext("{count} record", "{count} records", len(games)).format(count=len(games))
    events = ngettext("{count} event", "{count} events", count).format(count=count)
    return _("{records} of {events}: every chain, signature, shuffle, move, timeout and score").format(
        records=records, events=events
    )


def _overrides(checked: CheckedBundle, names: dict[str, str]) -> Iterator[StatedOverride]:
    bundle = checked.bundle
    players = {entry.accounts[0]: entry.name for entry in bundle.entries if len(entry.accounts) == 1}
    for table in checked.typed:
        yield StatedOverride(
            None, "typed_result", None, None, _("{table}: its result was typed in").format(table=table)
        )
    for penalty in bundle.penalties:
        points, name = f"{float(penalty.points):g}", names.get(penalty.entry, _("an unknown entry"))
        text = _("a penalty of {points} for {name}").format(points=points, name=name)
        yield StatedOverride(None, "penalty", None, None, text)
    for table in bundle.tables:
        for game in table.games:
            if record := checked.games.get(game.id):
                if record.state.deals and game.void and not record.state.void:
                    text = _set_aside(table, finished=record.state.status is Status.FINISHED)
                    yield StatedOverride(None, "game_set_aside", None, None, text)
                for act in acts_on_trust(
                    record, lambda id_: players.get(id_, _("account {id}").format(id=short(id_)))
                ):
                    yield act._replace(
                        seq=None,
                        text=_("{table}, event {seq}: {text}").format(
                            table=table, seq=act.seq, text=act.text
                        ),
                    )


def _set_aside(table: Table, *, finished: bool) -> str:
    """No ruling in the game set it aside, so nothing but the organiser's word did."""
    if finished:
        return _("WARNING: {table}: the result of a game was set aside, with no ruling in its record").format(
            table=table
        )
    return _("{table}: a game was dealt, and is not counted").format(table=table)
