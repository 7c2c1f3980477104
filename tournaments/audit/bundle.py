"""What a bundle holds, and what is signed. docs/record-format.md describes each field.

The format is released, so it lists its own fields and names, and borrows no class that may grow.
"""

import hashlib
from datetime import datetime
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from games.audit import reader
from games.translation import gettext as _
from tournaments.formats.values import EntryId

BUNDLE_FORMAT = "tongist-bundle/1"
RULES_VERSION = 1  # of every game in it
TIE_BREAKS = ("wins", "opponents", "head_to_head", "score", "tricks", "seed")
STANDING_FIELDS = ("rank", "entry", "stage", "group", "points", "penalty", "played", *TIE_BREAKS)
FRACTIONS = ("points", "penalty", "wins", "opponents")

FormatName = Literal["swiss", "round_robin", "knockout", "double_elimination"]
Number = Annotated[int, Meta(ge=1)]


class Scoring(Struct, frozen=True):
    place_points: tuple[str, ...] = ("3", "2", "1", "0")
    tie_breaks: tuple[str, ...] = TIE_BREAKS


class Settings(Struct, frozen=True):
    format: FormatName
    sides: int
    rounds: int | None = None
    advance_per_table: int = 1
    third_place: bool = False
    groups: int = 1
    advance: int | None = None


class Penalty(Struct, frozen=True):
    entry: EntryId
    stage: int
    points: str


class Outcome(Struct, frozen=True):
    entry: EntryId
    place: int
    score: int = 0
    tricks: int = 0
    absent: bool = False
    excused: bool = False


class Heading(Struct, frozen=True):
    id: str
    name: str
    league: str
    status: str
    rules: dict[str, Any]  # only the options that were chosen
    scoring: Scoring
    draw: int


class Stage(Struct, frozen=True):
    settings: Settings
    games_per_table: Annotated[int, Meta(ge=1, le=1000)]
    groups: tuple[tuple[EntryId, ...], ...]


class Entry(Struct, frozen=True):
    id: EntryId
    name: str
    accounts: tuple[str, ...]
    status: Annotated[str, Meta(pattern="^(entered|withdrawn|disqualified)$")]


class JournalLine(Struct, frozen=True):
    at: datetime
    actor: str | None
    action: str
    template: str
    subjects: tuple[tuple[str, str], ...]
    reason: str | None


class Reason(Struct, frozen=True):
    """The words behind the digest in a ruling's event."""

    seq: int
    salt: str
    text: str


class Game(Struct, frozen=True):
    id: str
    entries: tuple[EntryId, ...]
    void: bool
    record: dict[str, Any] | None  # None while it is in play
    reasons: tuple[Reason, ...]


class Table(Struct, frozen=True):
    stage: Number
    round: Number
    group: Number
    number: Number
    status: Annotated[str, Meta(pattern="^(seated|playing|finished|void)$")]
    source: str | None
    entries: tuple[EntryId, ...]
    result: tuple[Outcome, ...] | None
    games: tuple[Game, ...]

    def __str__(self) -> str:
        return _("Table {number} (stage {stage}, round {round}, group {group})").format(
            number=self.number, stage=self.stage, round=self.round, group=self.group
        )


class Bundle(Struct, frozen=True):
    """All but the `signature`, which is over this."""

    format: str
    exported_at: datetime
    public_key: str
    with_reasons: bool
    tournament: Heading
    stages: tuple[Stage, ...]
    entries: tuple[Entry, ...]  # best seed first
    penalties: tuple[Penalty, ...]
    journal: tuple[JournalLine, ...]
    tables: tuple[Table, ...]
    standings: tuple[dict[str, Any], ...]


def digest(document: reader.Json) -> str:
    text = reader.canonical({key: value for key, value in document.items() if key != "signature"})
    return hashlib.sha256(text.encode()).hexdigest()


def signed_message(document: reader.Json) -> str:
    return message_for(document["tournament"]["id"], digest(document))


def message_for(tournament: str, digest: str) -> str:
    return f"{BUNDLE_FORMAT}:{tournament}:{digest}"
