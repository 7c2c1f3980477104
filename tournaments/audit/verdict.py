"""The verdict on a record or a bundle, as data. The `verify` command prints it, and so can a page."""

from collections.abc import Sequence
from typing import NamedTuple

from games.audit import Fault, Unreadable, reader
from games.audit.records import check_record, read_record
from games.audit.statement import StatedOverride, Statement, section
from games.audit.statement import statement as record_statement
from games.engine.chain import RECORD_FORMAT
from games.translation import gettext as _
from games.translation import ngettext, phrase
from tongist.core.keys.signatures import fingerprint
from tournaments.audit.bundle import BUNDLE_FORMAT
from tournaments.audit.checking import Progress, check_bundle, silently
from tournaments.audit.judging import LogFault
from tournaments.audit.kept import Chains, read_kept, weigh_all
from tournaments.audit.proof.checking import check_proof
from tournaments.audit.proof.shape import PROOF_FORMAT
from tournaments.audit.proof.statement import statement as proof_statement
from tournaments.audit.proof.wording import place_name
from tournaments.audit.statement import statement as bundle_statement
from tournaments.audit.tables import BundleFault

HOLDS, AT_FAULT, NO_RECORD = 0, 1, 2
MEGABYTE = 2**20
LARGEST_FILE = 256 * MEGABYTE
LONGEST_RECORD = 16 * MEGABYTE  # in characters
TOO_LARGE = phrase("It is too large: over {megabytes} MB.", megabytes=LARGEST_FILE // MEGABYTE)


class Verdict(NamedTuple):
    status: int
    lines: list[str]  # the first is the verdict. They quote the file, so they are not safe as markup.
    overrides: Sequence[StatedOverride] = ()


def verdict_on(
    file: bytes,
    receipts: Sequence[bytes] = (),
    pinned: Sequence[str] = (),
    *,
    name: str = "",
    progress: Progress = silently,
) -> Verdict:
    """Each of `receipts` is one file of receipts or heads. `pinned` are the server's keys, in lower case."""
    try:
        kept = [read_kept(_text(given)) for given in receipts]
    except Unreadable as unreadable:
        return unreadable_receipt(unreadable)
    try:
        document = _document(_text(file))
        shown, chains = _check(document, pinned, progress)
    except Unreadable as unreadable:
        return unreadable_file(name or _("This file"), unreadable)
    except (Fault, LogFault, BundleFault) as fault:
        return _at_fault(fault, document, pinned)
    key = document["public_key"]
    signer = _("It is signed by {key}.").format(key=_key_in_words(key, pinned))
    weighed = weigh_all(kept, chains, pinned or [key])
    of_receipts = section(_("Receipts"), weighed.told) if weighed.told else []
    if not weighed.agree:
        first = _(
            "{subject} does not hold: it agrees with itself, but not with every receipt. {signer}"
        ).format(subject=shown.subject, signer=signer)
        return Verdict(AT_FAULT, [first, *of_receipts], shown.overrides)
    if count := len(shown.overrides):
        holds = ngettext(
            "{subject} holds, with {count} override.", "{subject} holds, with {count} overrides.", count
        )
    else:
        holds = _("{subject} holds.")
    said = [holds.format(subject=shown.subject, count=count), signer]
    if count := weighed.left_aside:
        said.append(
            ngettext(
                "It says nothing of {count} receipt.", "It says nothing of {count} receipts.", count
            ).format(count=count)
        )
    own_key = _("the key {key}, which came from the file itself: pin the server's with --public-key").format(
        key=key
    )
    on_trust = section(_("Taken on trust"), shown.on_trust if pinned else [own_key, *shown.on_trust])
    return Verdict(HOLDS, [" ".join(said), *shown.lines, *on_trust, *of_receipts], shown.overrides)


def unreadable_file(name: str, why: Unreadable) -> Verdict:
    return Verdict(NO_RECORD, [_("{name} is not a record or a bundle. {why}").format(name=name, why=why)])


def unreadable_receipt(why: Unreadable) -> Verdict:
    return Verdict(NO_RECORD, [_("A receipt could not be read. {why}").format(why=why)])


def _document(text: str) -> reader.Json:
    # Players download their receipts beside the proof, and can easily pick the wrong one.
    if text.lstrip().startswith("["):
        raise Unreadable(
            _("It is not a JSON object. If it lists receipts or heads, give it as your receipts.")
        )
    return reader.parse(text)


def _check(document: reader.Json, pinned: Sequence[str], progress: Progress) -> tuple[Statement, Chains]:
    if document.get("format") == PROOF_FORMAT:
        proof = check_proof(document, pinned, progress)
        return proof_statement(proof), Chains(
            {game: checked.hashes for game, checked in proof.games.items()},
            {proof.state.tournament: [logged.hash for logged in proof.log]},
            {
                game: _("the game at {place}").format(place=place_name(proof, *proof.places[game]))
                for game in proof.games
            },
        )
    if document.get("format") == BUNDLE_FORMAT:
        whole = check_bundle(document, pinned, progress)
        return bundle_statement(whole), Chains(
            {game: checked.hashes for game, checked in whole.games.items()},
            places={
                game.id: _("the game at {place}").format(place=table)
                for table in whole.bundle.tables
                for game in table.games
            },
        )
    if document.get("format") != RECORD_FORMAT:
        raise Unreadable(
            _('Its "format" is neither {record_format}, {bundle_format} nor {proof_format}.').format(
                record_format=RECORD_FORMAT, bundle_format=BUNDLE_FORMAT, proof_format=PROOF_FORMAT
            )
        )
    record = read_record(document)
    checked = check_record(record, pinned)
    return record_statement(checked), Chains(
        {record.game: checked.hashes}, places={record.game: _("this game")}
    )


def _at_fault(fault: Fault | LogFault | BundleFault, document: reader.Json, pinned: Sequence[str]) -> Verdict:
    """Anyone may have changed such a file, so it only bears its key."""
    fails = {
        RECORD_FORMAT: _("The record does not hold."),
        BUNDLE_FORMAT: _("The bundle does not hold."),
        PROOF_FORMAT: _("The proof does not hold."),
    }[document["format"]]
    bears = _("It bears {key}.").format(key=_key_in_words(document["public_key"], pinned))
    if isinstance(fault, BundleFault):
        return Verdict(AT_FAULT, [f"{fails} {bears}", str(fault)])
    place = (
        _("The first fault is at event {seq}.").format(seq=fault.seq)
        if isinstance(fault, Fault)
        else _("The first fault is at line {seq} of its log.").format(seq=fault.seq)
    )
    return Verdict(AT_FAULT, [f"{fails} {place} {bears}", fault.reason])


def _key_in_words(key: str, pinned: Sequence[str]) -> str:
    if key.lower() in pinned:
        return _("the pinned key {fingerprint}").format(fingerprint=fingerprint(key))
    if pinned:
        return _("the key {fingerprint}, which is not one that you pinned").format(
            fingerprint=fingerprint(key)
        )
    return _("the key {fingerprint}, which is not pinned, and so could be anyone's").format(
        fingerprint=fingerprint(key)
    )


def _text(data: bytes) -> str:
    if len(data) > LARGEST_FILE:
        raise Unreadable(str(TOO_LARGE))
    text = reader.decode(data)
    if len(text) > LONGEST_RECORD and BUNDLE_FORMAT.partition("/")[0] not in text:
        raise Unreadable(
            _("It is too large: only a bundle may be over {megabytes} MB.").format(
                megabytes=LONGEST_RECORD // MEGABYTE
            )
        )
    return text
