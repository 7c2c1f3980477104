"""The rounds and tables that a number of entries would play, if all of them stayed to the end."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import comb
from operator import countOf

from msgspec import Struct
from msgspec.structs import replace

from games.translation import Phrase, gettext_noop, phrase
from games.translation import gettext as _
from tournaments.formats import groups, stages
from tournaments.formats.base import TableOutline
from tournaments.formats.registry import format_of
from tournaments.formats.table_labels import label_phrase
from tournaments.formats.values import MAX_ROUNDS, Field, Settings


class RoundPreview(Struct, frozen=True):
    number: int
    tables: list[int]  # how many entries sit at each, over all groups, largest first
    byes: int
    label: str = ""


class StagePreview(Struct, frozen=True):
    number: int
    format: str
    entrants: int
    groups: list[int]  # the size of each
    rounds: list[RoundPreview]
    repeats: int | None = None  # in a round robin, the pairs that meet more than once
    unmet: int | None = None  # and the pairs of one group that never do


def preview(settings: Sequence[Settings], entrants: int) -> list[StagePreview]:
    previews = []
    for number, stage in enumerate(settings, start=1):
        if entrants < 2 * stage.groups:
            raise stages.Unworkable(_too_few(number, stage.groups, entrants))
        previews.append(_stage(number, stage, entrants))
        entrants = groups.going_on(stage, entrants)
    return previews


def _too_few(number: int, group_count: int, entrants: int) -> Phrase:
    if group_count == 1 and number == 1:
        message = gettext_noop(
            "Stage {number} needs at least 2 entries and would have {entrants}: add entries."
        )
    elif group_count == 1:
        message = gettext_noop(
            "Stage {number} needs at least 2 entries and would have {entrants}: let more entries reach it."
        )
    elif number == 1:
        message = gettext_noop(
            "Stage {number} needs at least {least} entries for its {groups} groups and would have "
            "{entrants}: use fewer groups, or add entries."
        )
    else:
        message = gettext_noop(
            "Stage {number} needs at least {least} entries for its {groups} groups and would have "
            "{entrants}: use fewer groups, or let more entries reach it."
        )
    return phrase(message, number=number, least=2 * group_count, groups=group_count, entrants=entrants)


def _label(label: str, if_needed: bool) -> str:
    words = label_phrase(label)
    return _("{table} (if needed)").format(table=words) if if_needed else str(words)


def _stage(number: int, settings: Settings, entrants: int) -> StagePreview:
    sizes: dict[int, list[int]] = defaultdict(list)
    labels: dict[int, dict[tuple[str, bool], None]] = defaultdict(dict)
    dealt = groups.snake([str(seed) for seed in range(entrants)], settings.groups)
    fields = [Field(settings, entries) for entries in dealt]
    for field in fields:
        for round_, size, label, if_needed in _tables(field):
            sizes[round_].append(size)
            labels[round_][label, if_needed] = None
    rounds = [
        RoundPreview(
            round_,
            sorted((size for size in sizes[round_] if size > 1), reverse=True),
            sizes[round_].count(1),
            ", ".join(_label(*one) for one in labels[round_]),
        )
        for round_ in sorted(sizes)
    ]
    whole = StagePreview(number, settings.format, entrants, list(map(len, dealt)), rounds)
    if not format_of(settings).all_play_all:
        return whole
    repeats, unmet = map(sum, zip(*map(_repeats_and_unmet, fields), strict=True))
    return replace(whole, repeats=repeats, unmet=unmet)


def _tables(field: Field) -> Iterator[TableOutline]:
    format_ = format_of(field.settings)
    if not format_.is_bracket and (rounds := stages.rounds_of(field)) > MAX_ROUNDS:
        raise stages.TooMany(
            phrase(
                "A full {format} of {count} takes {rounds} rounds, and {max_rounds} is the most: set its "
                "number of rounds, or use more groups.",
                format=_(format_.label).lower(),
                count=len(field.entries),
                rounds=rounds,
                max_rounds=MAX_ROUNDS,
            )
        )
    return format_.outline(field)


def _repeats_and_unmet(field: Field) -> tuple[int, int]:
    mates: list[list[int]] = [[] for __ in field.entries]
    for tables in format_of(field.settings).meetings(field):
        for table in tables:
            for entry in table:
                mates[entry] += table
    met = again = 0
    for entry, others in enumerate(mates):
        times = Counter(others)
        del times[entry]
        met += len(times)
        again += len(times) - countOf(times.values(), 1)
    return again // 2, comb(len(mates), 2) - met // 2
