"""Appends to a tournament's log, and reads it. Nothing else writes a line."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

import msgspec
from django.db import connection
from django.utils import timezone
from msgspec.structs import replace

from games.engine.chain import reason_digest
from games.translation import Phrase, phrase
from tongist.accounts.models import User
from tongist.core.keys import signing
from tongist.core.keys.signatures import is_signed_by
from tongist.core.models import Note
from tongist.core.problems import Problem
from tournaments import access
from tournaments.log import chain, lines
from tournaments.log.cases import case_of
from tournaments.log.chain import Logged
from tournaments.log.fold import fold
from tournaments.log.state import State
from tournaments.models import LogHead, LogLine, Penalty, Side, Table, Tournament

BATCH = 1000


class Head(NamedTuple):
    tournament: UUID
    seq: int
    hash: str
    signature: str


class DamagedLog(Problem):
    def __init__(self, tournament_id: UUID, fault: Phrase) -> None:
        super().__init__(
            500,
            "log_damaged",
            phrase("The log of tournament {id} is damaged: {fault}.", id=tournament_id, fault=fault),
        )
        self.fault = fault.english


class NewLines:
    """Chained on without the lock, if need be. They can be saved only while the log has not moved."""

    def __init__(self, tournament: Tournament, *, first: bool = False) -> None:
        self.tournament, self.first = tournament, first
        self.head = LogHead(tournament=tournament) if first else _stored_head(tournament.id)
        self.at = max(timezone.now(), self.head.at) if self.head.at else timezone.now()
        self.rows: list[LogLine] = []

    def add(self, *new: lines.Line, by: User | None = None, reason: Note | None = None) -> None:
        tournament, head = self.tournament, self.head
        credit = {"by": by and str(by.id), "reason": reason and reason_digest(reason.salt, reason.text)}
        for line in new:
            head.seq += 1
            own_case = by is not None and _is_own_case(by, tournament, line)
            text = chain.canonical_text(head.seq, replace(line, own_case=own_case, **credit), self.at)
            head.hash = chain.next_hash(head.hash, text)
            self.rows.append(
                LogLine(tournament_id=tournament.id, seq=head.seq, type=line.type, text=text, hash=head.hash)
            )

    def state_after(self) -> State:
        new = (chain.read_line(row.text, row.hash) for row in self.rows)
        return fold([*checked_lines(self.tournament.id), *new])

    def save(self) -> None:
        assert connection.in_atomic_block
        head = self.head
        head.at = self.at
        head.signature = signing.sign(chain.head_message(self.tournament.id, head.seq, head.hash))
        LogLine.objects.bulk_create(self.rows, batch_size=BATCH)
        head.save(force_insert=self.first)


def append(
    tournament: Tournament, *new: lines.Line, by: User | None = None, reason: Note | None = None
) -> None:
    """The caller holds the tournament's lock, and changes the rows in the same transaction."""
    assert connection.in_atomic_block
    if new:
        added = NewLines(tournament, first=isinstance(new[0], lines.TournamentCreated))
        added.add(*new, by=by, reason=reason)
        added.save()


def head_of(tournament_id: UUID) -> Head:
    """Signed by today's key, once the stored one has been shown to be this server's."""
    head = _checked_head(tournament_id)
    signature = signing.sign(chain.head_message(tournament_id, head.seq, head.hash))
    return Head(tournament_id, head.seq, head.hash, signature)


def as_json(row: LogLine) -> dict[str, Any]:
    return {**msgspec.json.decode(row.text), "hash": row.hash}


def time_of(text: str) -> datetime:
    return chain.read_line(text, "").at


def has_line(tournament_id: UUID, seq: int, hash_: str) -> bool:
    return LogLine.objects.filter(tournament=tournament_id, seq=seq, hash=hash_).exists()


def checked_lines(tournament_id: UUID, after: int = 0, previous: str = "") -> Iterator[Logged]:
    """Every line or, given one's `seq` and hash, those after it.

    It raises a `DamagedLog` where the chain fails to lead to the signed head.
    """
    head, seq = _checked_head(tournament_id), after
    rows = LogLine.objects.filter(tournament=tournament_id, seq__lte=head.seq).values_list(
        "text", "hash", "seq"
    )
    while batch := list(rows.filter(seq__gt=seq)[:BATCH]):
        for text, hash_, stored_seq in batch:
            seq += 1
            if stored_seq != seq:
                raise DamagedLog(tournament_id, phrase("line {seq} is missing", seq=seq))
            if hash_ != chain.next_hash(previous, text):
                raise DamagedLog(tournament_id, phrase("line {seq} does not match its hash", seq=seq))
            previous = hash_
            yield chain.read_line(text, hash_)
    if (seq, previous) != (head.seq, head.hash):
        raise DamagedLog(
            tournament_id,
            phrase("it stops at line {seq}, which is not the signed head ({head})", seq=seq, head=head.seq),
        )


def state_of(tournament_id: UUID) -> State:
    return fold(checked_lines(tournament_id))


def _is_own_case(actor: User, tournament: Tournament, line: lines.Line) -> bool:
    case = case_of(line)
    if case is None:
        return False
    entries: list[UUID | str] = [case.entry] if case.entry else []
    if case.penalty:
        entries += Penalty.objects.filter(id=case.penalty).values_list("entry", flat=True)
    if case.tables:
        sides = Side.objects.filter(
            table__tournament=tournament,
            table__round__stage__number=case.tables[0].stage,
            table__round__number=case.tables[0].round,
            table__number__in={at.number for at in case.tables},
        ).exclude(table__status=Table.Status.VOID)
        places = {(at.group, at.number) for at in case.tables}
        rows = sides.values_list("table__group", "table__number", "entry")
        entries += [entry for group, number, entry in rows if (group, number) in places]
    return access.is_party(actor, tournament, entries)


def _stored_head(tournament_id: UUID) -> LogHead:
    head = LogHead.objects.filter(tournament=tournament_id).first()
    if head is None:
        raise DamagedLog(tournament_id, phrase("its head is missing"))
    return head


def _checked_head(tournament_id: UUID) -> LogHead:
    head = _stored_head(tournament_id)
    message = chain.head_message(tournament_id, head.seq, head.hash)
    if head.signature:
        is_own = any(is_signed_by(key, message, head.signature) for key in signing.public_keys())
    else:
        # A migration may run where the key is not, so the line that adopts a tournament is unsigned.
        adoption = LogLine.objects.filter(tournament=tournament_id, type=lines.TournamentAdopted.type)
        is_own = head.seq == 1 and adoption.filter(seq=1, hash=head.hash).exists()
    if not is_own:
        raise DamagedLog(tournament_id, phrase("its head is not signed by any of this server's keys"))
    return head
