"""Says what a record that holds has shown, and what it cannot show."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

import msgspec

from games.audit.checking import Checked
from games.engine import commands
from games.engine.seats import nth_seat
from games.engine.state import State

_ACTS: dict[type[commands.Command], str] = {
    commands.Pause: "paused the game",
    commands.Resume: "resumed the game",
    commands.AddTime: "added time",
    commands.RemoveSeats: "removed players",
    commands.Abort: "called the game off",
}


class StatedOverride(NamedTuple):
    """Something that rests on somebody's word, as a verdict lists it."""

    seq: int | None  # of the log's line, or a record's event. A bundle of version 1 has neither.
    kind: str
    at: datetime | None
    by: str | None  # an account's id
    text: str


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def section(title: str, points: Iterable[str]) -> list[str]:
    return ["", f"{title}:", *(f"  - {point}" for point in points)]


def key_on_trust(key: str) -> str:
    return f"the key {key}, which came from the file itself: pin the server's with --public-key"


def statement(checked: Checked, key: str, *, pinned: bool) -> list[str]:
    state = checked.state
    moves = sum(isinstance(command, commands.Move) for _, command in checked.commands)
    timeouts = sum(isinstance(command, commands.Expire) for _, command in checked.commands)
    return [
        f"The record of game {state.game} holds, as of event {state.seq} ({msgspec.to_builtins(state.at)}).",
        "A later ruling may exist: fetch the record again to find out.",
        *section("Result", _result(state)),
        *section(
            "Checked",
            [
                f"the chain of {counted(state.seq, 'event')}",
                f"the signature, by the pinned key {key}" if pinned else "the signature",
                f"the secret, against the commitment {state.commitment}",
                f"{counted(state.deals, 'shuffle')}, repeated",
                f"{counted(moves, 'move')}, {counted(timeouts, 'timeout')} and "
                f"{counted(len(state.rounds), 'scored round')}, decided again",
            ],
        ),
        *section(
            "Taken on trust",
            [
                *([] if pinned else [key_on_trust(key)]),
                "the server's clock, and that each move came from its player: receipts are their evidence",
                *acts_on_trust(checked),
            ],
        ),
    ]


def acts_on_trust(checked: Checked) -> Iterator[str]:
    """The rules allowed each of these. Whether it was called for, no record can show."""
    for seq, command in checked.commands:
        match command:
            case commands.GiveTimeBack():
                seconds = (command.outage_end - command.outage_start).total_seconds()
                yield f"event {seq}: {seconds:g} s given back for an outage"
            case commands.VoidAfterRestore():
                yield f"event {seq}: the server was restored from a backup, and later moves may be lost"
            case commands.Official():
                yield f"event {seq}: account {command.by} {_ACTS[type(command)]}"
            case commands.Rule(ruling=ruling):
                yield f"event {seq}: account {ruling.by} ruled, {ruling.type.replace('_', ' ')}"


def _result(state: State) -> Iterator[str]:
    if state.void:
        yield "this game was set aside, and it counts for nothing"
    for seat, player in enumerate(state.players):
        place = f"place {player.place}" if player.place else "no place (aborted)"
        forfeit = f", forfeited ({player.forfeit})" if player.forfeit else ""
        yield f"{nth_seat(seat)}, account {player.account}: {place}, score {player.score}{forfeit}"
