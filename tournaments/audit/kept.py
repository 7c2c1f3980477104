"""What the receipts and heads that a player kept show about a file."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from games.audit import Unreadable, reader
from games.audit.receipts import Finding, Receipt, read_receipt, weigh
from games.audit.statement import short
from games.translation import gettext as _
from games.translation import gettext_noop, ngettext
from tongist.core.keys.signatures import is_signed_by
from tournaments.audit.proof.shape import Head
from tournaments.log.chain import head_message

Kept = Receipt | Head
MOST_TOLD = 10  # of those that agree with the file

_OF_A_HEAD = {
    Finding.IN_RECORD: gettext_noop("The head at line {seq} is in the log."),
    Finding.REWRITTEN: gettext_noop(
        "The head at line {seq} shows that history was rewritten: the server signed another line here."
    ),
    Finding.CUT: gettext_noop(
        "The head at line {seq} is of a line that this log never reaches. Fetch the proof again: if it "
        "still stops short, history was cut."
    ),
    Finding.NOT_SIGNED: gettext_noop(
        "The head at line {seq} proves nothing: its signature is not valid. If an earlier key of the "
        "server signed it, pin both keys with --public-key."
    ),
    Finding.OTHER_GAME: gettext_noop(
        "The head at line {seq} is for a tournament whose log this file does not hold. Check that both "
        "files are of the same tournament."
    ),
}
_OF_A_RECEIPT = {
    Finding.IN_RECORD: gettext_noop("The receipt for event {seq} of {game} is in the record."),
    Finding.REWRITTEN: gettext_noop(
        "The receipt for event {seq} of {game} shows that history was rewritten: the server signed another "
        "event here."
    ),
    Finding.CUT: gettext_noop(
        "The receipt for event {seq} of {game} shows that history was cut or rewritten: the server signed "
        "an event that the record never reaches."
    ),
    Finding.NOT_SIGNED: gettext_noop(
        "The receipt for event {seq} of {game} proves nothing: its signature is not valid. If an earlier "
        "key of the server signed it, pin both keys with --public-key."
    ),
    Finding.OTHER_GAME: gettext_noop(
        "The receipt for event {seq} of {game} is for another game, of which this file holds no record."
    ),
}


class Chains(NamedTuple):
    """The hashes that a file has, by the id of their game or tournament."""

    games: Mapping[str, Sequence[str]]
    logs: Mapping[str, Sequence[str]] = {}
    places: Mapping[str, str] = {}  # where each game was played, in words


class Weighed(NamedTuple):
    agree: bool
    left_aside: int
    told: list[str]


def read_kept(text: str) -> list[Kept]:
    """A receipt, a move's whole answer, a head, or a list of these."""
    items = reader.parse_list(text) if text.lstrip().startswith("[") else [reader.parse(text)]
    if not all(isinstance(item, dict) for item in items):
        raise Unreadable(_("Its list holds something that is neither a receipt nor a head."))
    if any("format" in item for item in items):
        raise Unreadable(_("It is a record, a proof or a bundle. Give that as the file to check."))
    is_receipt = {"game", "receipt"}.intersection
    return [
        reader.shaped(item, Head) if "tournament" in item and not is_receipt(item) else read_receipt(item)
        for item in items
    ]


def weigh_all(files: Sequence[Sequence[Kept]], chains: Chains, keys: Collection[str]) -> Weighed:
    """A list may cover other games too. Those are left aside, unless nothing in it is about this file."""
    found: list[tuple[Kept, Finding]] = []
    left_aside = 0
    for file in files:
        findings = [(kept, _weigh(kept, chains, keys)) for kept in file]
        about_it = [pair for pair in findings if pair[1] is not Finding.OTHER_GAME] or findings
        found += about_it
        left_aside += len(findings) - len(about_it)
    against = [pair for pair in found if pair[1] is not Finding.IN_RECORD]
    agreeing = [pair for pair in found if pair[1] is Finding.IN_RECORD]
    told = [_tell(kept, finding, chains) for kept, finding in (*against, *agreeing[:MOST_TOLD])]
    if len(agreeing) > MOST_TOLD:
        told.append(_("{count} more agree with the file.").format(count=len(agreeing) - MOST_TOLD))
    if left_aside:
        told.append(
            ngettext(
                "{count} other could not be checked, since this file lacks their game or log.",
                "{count} others could not be checked, since this file lacks their game or log.",
                left_aside,
            ).format(count=left_aside)
            + " "
            + _(
                "If one is of a game at a finished table of yours in this tournament, that game was left out."
            )
        )
    return Weighed(not against, left_aside, told)


def _weigh(kept: Kept, chains: Chains, keys: Collection[str]) -> Finding:
    if isinstance(kept, Receipt):
        return weigh(kept, chains.games, keys)
    if kept.tournament not in chains.logs:
        return Finding.OTHER_GAME
    message = head_message(kept.tournament, kept.seq, kept.hash)
    if kept.seq < 1 or not any(is_signed_by(key, message, kept.signature) for key in keys):
        return Finding.NOT_SIGNED
    hashes = chains.logs[kept.tournament]
    if kept.seq > len(hashes):
        return Finding.CUT
    return Finding.IN_RECORD if hashes[kept.seq - 1] == kept.hash else Finding.REWRITTEN


def _tell(kept: Kept, finding: Finding, chains: Chains) -> str:
    if isinstance(kept, Head):
        return _(_OF_A_HEAD[finding]).format(seq=kept.seq)
    game = chains.places.get(kept.game) or _("game {id}").format(id=short(kept.game))
    return _(_OF_A_RECEIPT[finding]).format(seq=kept.seq, game=game)
