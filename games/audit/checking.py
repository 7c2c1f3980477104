"""Follows a game's chain, decides each command again, and demands the same events."""

from collections import deque
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

import msgspec

from games.audit.causes import Impossible, command_behind
from games.audit.faults import Fault
from games.engine import chain, commands, events
from games.engine.decide import decide
from games.engine.evolve import begin
from games.engine.legality import Refusal
from games.engine.rules import MAX_PLAYERS, MIN_PLAYERS, OPTIONS_ADDED, RULES_VERSION, BadOption, read_rules
from games.engine.shuffle import SECRET_BYTES, commitment_to
from games.engine.state import State
from games.engine.versions import version_of, written_options
from games.translation import gettext as _
from games.translation import gettext_noop

_WRONG: dict[type[events.Event], str] = {
    events.RoundDealt: gettext_noop(
        "The deal is not the one that the secret and the players' entropy give: {difference}."
    ),
    events.RoundScored: gettext_noop("The score is not the one that the round's play gives: {difference}."),
    events.TimeGivenBack: gettext_noop(
        "The time given back is not what the outage took from the clock: {difference}."
    ),
}


class Checked(NamedTuple):
    state: State
    hashes: list[str]  # of each event, in order
    commands: list[tuple[int, commands.Command]]  # each with the `seq` of its first event
    times: list[datetime]  # of each event


def check_events(links: Iterable[tuple[str, str]], secret: bytes, game_id: object) -> Checked:
    """Raises a `Fault` at the first event that an honest server could not have written.

    `links` are the canonical text and the hash of every event, from the first. The game may still be in
    play. Signatures are left to the caller, and so is whether `hashes[-1]` is the head that was signed.
    """
    state: State | None = None
    hashes: list[str] = []
    times: list[datetime] = []
    decided: list[tuple[int, commands.Command]] = []
    pending: deque[events.Event] = deque()
    for seq, (text, hash_) in enumerate(links, start=1):
        try:
            event, at = _read(seq, text, hash_, secret, hashes[-1] if hashes else "")
            if state is None:
                state = _begin(event, at, secret, str(game_id))
            else:
                if at < state.at:
                    raise Impossible(_("Its time is earlier than that of the event before it."))
                if not pending:
                    command = command_behind(event, state, at)
                    decision = decide(state, command, at, secret)
                    if not decision.events:
                        raise Impossible(_("Time is given back for an outage that took none from a clock."))
                    state = decision.state
                    pending.extend(decision.events)
                    decided.append((seq, command))
                _compare(event, pending.popleft())
                if at != state.at:
                    raise Impossible(
                        _("It follows from the event before it, and so must bear the same time.")
                    )
        except Impossible as impossible:
            raise Fault(seq, str(impossible)) from None
        except Refusal as refusal:
            reason = _("The rules refuse this {type} ({code}): {detail}").format(
                type=event.type, code=refusal.code, detail=refusal.detail
            )
            raise Fault(seq, reason) from None
        except OverflowError:
            raise Fault(seq, _("It sets a clock beyond the end of the calendar.")) from None
        hashes.append(hash_)
        times.append(at)
    if state is None:
        raise Fault(1, _("It is missing: there are no events."))
    if pending:
        raise Fault(
            len(hashes) + 1,
            _("It is missing: a {type} must follow the event before it.").format(type=pending[0].type),
        )
    return Checked(state, hashes, decided, times)


def _read(seq: int, text: str, hash_: str, secret: bytes, previous: str) -> tuple[events.Event, datetime]:
    if hash_ != chain.next_hash(secret, previous, text):
        raise Impossible(
            _("It does not match its hash: it was altered, or an event before it was removed.")
            if previous
            else _("It does not match its hash: it was altered, or the secret is not this game's.")
        )
    try:
        event, at = chain.read_event(text)
    except KeyError:
        raise Impossible(_("Its type is not one that this format has.")) from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise Impossible(_("It is malformed: {error}.").format(error=error)) from None
    times = [at, *(value for value in msgspec.structs.astuple(event) if isinstance(value, datetime))]
    if any(time.utcoffset() != timedelta() for time in times):
        raise Impossible(_("It holds a time that is not in UTC."))
    # Before the text is compared: a later version's options would pass for misspelt fields.
    if isinstance(event, events.GameCreated):
        _check_version(event)
    if text != chain.canonical_text(seq, event, at):
        raise Impossible(
            _("Its seq is not {seq}, or a field is missing, unknown or spelt in another way.").format(seq=seq)
        )
    return event, at


def _check_version(event: events.GameCreated) -> None:
    named = event.rules_version
    if named not in OPTIONS_ADDED:
        reason = _("It names rules version {named}, and the newest that this program knows is {newest}.")
        raise Impossible(reason.format(named=named, newest=RULES_VERSION))
    if named != version_of(event.rules):
        reason = _("It names rules version {named}, and its options are those of version {due}.")
        raise Impossible(reason.format(named=named, due=version_of(event.rules)))


def _begin(event: events.Event, at: datetime, secret: bytes, game_id: str) -> State:
    if not isinstance(event, events.GameCreated):
        raise Impossible(_("A game starts with game_created."))
    if event.game != game_id:
        raise Impossible(
            _("It belongs to game {game}, not {game_id}.").format(game=event.game, game_id=game_id)
        )
    if len(secret) != SECRET_BYTES or event.commitment != commitment_to(secret):
        raise Impossible(
            _("The commitment is not the SHA-256 of a {secret_bytes}-byte secret of this game.").format(
                secret_bytes=SECRET_BYTES
            )
        )
    seats = len(event.players)
    if not MIN_PLAYERS <= seats <= MAX_PLAYERS or len(set(event.players)) != seats:
        raise Impossible(
            _("A game has {fewest} to {most} different players.").format(fewest=MIN_PLAYERS, most=MAX_PLAYERS)
        )
    try:
        if read_rules(written_options(event.rules), seats) != event.rules:
            raise Impossible(_("Its rules are not spelt as the format spells them."))
    except BadOption as bad:
        raise Impossible(_("Its rules are not allowed. {bad}").format(bad=bad)) from None
    return begin(event, at)


def _compare(found: events.Event, due: events.Event) -> None:
    if found == due:
        return
    if type(found) is not type(due):
        raise Impossible(
            _("It is a {type}, where the rules give a {due}.").format(type=found.type, due=due.type)
        )
    wrong = _WRONG.get(
        type(due), gettext_noop("This {type} is not the one that the rules give: {difference}.")
    )
    difference = _difference("data", *map(msgspec.to_builtins, (found, due)))
    raise Impossible(_(wrong).format(type=due.type, difference=difference))


def _difference(path: str, found: object, due: object) -> str:
    if isinstance(found, dict) and isinstance(due, dict):
        key = next(key for key in due if found[key] != due[key])
        return _difference(f"{path}.{key}", found[key], due[key])
    if isinstance(found, tuple | list) and isinstance(due, tuple | list) and len(found) == len(due):
        index = next(index for index in range(len(due)) if found[index] != due[index])
        return _difference(f"{path}[{index}]", found[index], due[index])
    is_, should_be = (msgspec.json.encode(value).decode()[:200] for value in (found, due))
    return _("{path} is {found}, and should be {due}").format(path=path, found=is_, due=should_be)
