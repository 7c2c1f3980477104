"""Checks a whole proof: its chain, every line, its records, its standings and its signatures."""

from collections.abc import Collection
from typing import Any, NamedTuple

from games.audit import Checked, Unreadable, reader
from games.translation import gettext as _
from tongist.core.keys.signatures import is_signed_by
from tournaments.audit import bundle
from tournaments.audit.checking import Progress, check_signature, check_standings, silently
from tournaments.audit.judging import Judge, LogFault
from tournaments.audit.overrides import Override
from tournaments.audit.proof import shape
from tournaments.audit.proof.records import RecordChecker
from tournaments.audit.proof.shape import Proof
from tournaments.audit.tables import BundleFault
from tournaments.formats.dependence import Where
from tournaments.log import chain
from tournaments.log.chain import Logged
from tournaments.log.state import State


class CheckedProof(NamedTuple):
    proof: Proof
    log: list[Logged]
    state: State
    overrides: list[Override]
    games: dict[str, Checked]
    places: dict[str, Where]  # of every game that the log lists


def check_proof(
    document: reader.Json, pinned: Collection[str] = (), progress: Progress = silently
) -> CheckedProof:
    """Raises a `LogFault` or a `BundleFault`, or `Unreadable` if it has not the shape of a proof."""
    proof = reader.shaped(document, Proof)
    message = shape.signed_message(proof.tournament.id, bundle.digest(document))
    records = RecordChecker(proof)
    judge, log = Judge(records.read), list[Logged]()
    for seq, line in enumerate(progress(proof.log), start=1):
        log.append(_read(seq, line, log[-1].hash if log else ""))
        judge.read(log[-1])
    judge.end()
    state = judge.state
    records.end(state)
    _check_head(proof, log[-1], state)
    if proof.records_of is not None and proof.records_of not in state.entries:
        raise BundleFault(_("It is said to be the proof of an entry that is not in the tournament."))
    check_standings(proof.standings, lambda: shape.standings_of(state.competition()), proof.names.entries)
    check_signature(proof.public_key, message, document, pinned)
    return CheckedProof(proof, log, state, judge.overrides, records.games, records.places)


def _read(seq: int, line: Any, previous: str) -> Logged:
    if not isinstance(line, dict) or not isinstance(line.get("hash"), str):
        raise LogFault(seq, _("It is not a line with a hash."))
    try:
        text = reader.canonical({key: value for key, value in line.items() if key != "hash"})
        if line["hash"] != chain.next_hash(previous, text):
            raise LogFault(
                seq, _("It does not match its hash: it was altered, or a line before it was removed.")
            )
        return chain.read_line(text, line["hash"])
    except (Unreadable, chain.UnreadableLine, RecursionError) as error:
        raise LogFault(seq, _("It cannot be read. {error}.").format(error=str(error).rstrip("."))) from None


def _check_head(proof: Proof, last: Logged, state: State) -> None:
    head = proof.head
    if not proof.tournament.id == head.tournament == state.tournament:
        raise BundleFault(_("Its log, or its head, is another tournament's."))
    if (head.seq, head.hash) != (last.seq, last.hash):
        raise BundleFault(
            _("Its head is not its last line, {seq}: lines were cut, added or rewritten.").format(
                seq=last.seq
            )
        )
    if not is_signed_by(
        proof.public_key, chain.head_message(head.tournament, head.seq, head.hash), head.signature
    ):
        raise BundleFault(_("The signature of its head is not valid."))
