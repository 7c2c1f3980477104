"""Says what a record that holds has shown, and what it cannot show."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from games.audit.checking import Checked
from games.engine import commands, events
from games.engine.seats import nth_seat
from games.engine.state import State
from games.translation import gettext as _
from games.translation import gettext_noop, nphrase

CLOCK_ON_TRUST = gettext_noop(
    "the server's clock, and that each move came from its player: receipts are their evidence"
)
_ACTS: dict[type[commands.Command], tuple[str, str]] = {
    commands.Pause: ("paused", gettext_noop("{name} paused the game")),
    commands.Resume: ("resumed", gettext_noop("{name} resumed the game")),
    commands.AddTime: ("time_added", gettext_noop("{name} added time")),
    commands.RemoveSeats: ("players_removed", gettext_noop("{name} removed players")),
    commands.Abort: ("called_off", gettext_noop("{name} called the game off")),
}
_RULINGS: dict[type[events.Ruling], str] = {
    events.DisputeDismissed: gettext_noop("{name} ruled, dispute dismissed"),
    events.ScoreAdjusted: gettext_noop("{name} ruled, score adjusted"),
    events.RoundVoided: gettext_noop("{name} ruled, round voided"),
    events.SeatRuledOut: gettext_noop("{name} ruled, seat ruled out"),
    events.SeatReinstated: gettext_noop("{name} ruled, seat reinstated"),
    events.PlacesSet: gettext_noop("{name} ruled, places set"),
    events.GameVoided: gettext_noop("{name} ruled, game voided"),
}


class StatedOverride(NamedTuple):
    """Something that rests on somebody's word, as a verdict lists it."""

    seq: int | None  # of the log's line, or a record's event. A bundle of version 1 has neither.
    kind: str
    at: datetime | None
    by: str | None  # an account's id
    text: str


class Statement(NamedTuple):
    subject: str  # what it is that holds
    lines: list[str]
    on_trust: list[str]
    overrides: Sequence[StatedOverride]


def section(title: str, points: Iterable[str]) -> list[str]:
    return ["", f"{title}:", *(f"  - {point}" for point in points)]


def short(id_: str) -> str:
    """For something that the file gives no name."""
    return id_[:8]


def when(at: datetime) -> str:
    return f"{at:%Y-%m-%d %H:%M} {at.tzname() or UTC}"


def statement(checked: Checked) -> Statement:
    state = checked.state
    acts = list(acts_on_trust(checked, lambda account: _("account {id}").format(id=short(account))))
    told = [
        _("It is of game {game}, as of event {seq} ({time}).").format(
            game=state.game, seq=state.seq, time=when(state.at)
        ),
        _("A later ruling may exist: fetch the record again to find out."),
        *section(_("Result"), _result(state)),
        *section(_("Checked"), _checks(checked)),
    ]
    on_trust = [_("event {seq}: {text}").format(seq=act.seq, text=act.text) for act in acts]
    return Statement(_("The record"), told, [_(CLOCK_ON_TRUST), *on_trust], acts)


def acts_on_trust(checked: Checked, name_of: Callable[[str], str]) -> Iterator[StatedOverride]:
    """The rules allowed each of these. Whether it was called for, no record can show."""
    for seq, command in checked.commands:
        by = None
        match command:
            case commands.GiveTimeBack():
                seconds = f"{(command.outage_end - command.outage_start).total_seconds():g}"
                kind, text = (
                    "time_given_back",
                    _("{seconds} s given back for an outage").format(seconds=seconds),
                )
            case commands.VoidAfterRestore():
                kind, text = (
                    "restored",
                    _("the server was restored from a backup, and later moves may be lost"),
                )
            case commands.Abort(by=commands.SERVER) if checked.state.friendly:
                kind, text = (
                    "called_off",
                    _("the server called the game off, as one that no person was playing"),
                )
            case commands.AddTime(by=commands.SERVER):
                kind, text = "time_added", _("the server added {seconds} s, for a player to come back")
                text = text.format(seconds=command.seconds)
            case commands.Official():
                by, (kind, act) = command.by, _ACTS[type(command)]
                text = _(act).format(name=name_of(by))
            case commands.Rule(ruling=ruling):
                by, kind = ruling.by, "ruling"
                text = _(_RULINGS[type(ruling)]).format(name=name_of(by))
            case _:
                continue
        yield StatedOverride(seq, kind, checked.times[seq - 1], by, text)


def _checks(checked: Checked) -> Iterator[str]:
    state = checked.state
    moves = sum(isinstance(command, commands.Move) for __, command in checked.commands)
    timeouts = sum(isinstance(command, commands.Expire) for __, command in checked.commands)
    yield str(nphrase("the chain of {count} event", "the chain of {count} events", state.seq))
    yield _("the secret, against the commitment {commitment}").format(commitment=state.commitment)
    yield str(nphrase("{count} shuffle, repeated", "{count} shuffles, repeated", state.deals))
    yield _("{moves}, {timeouts} and {rounds}, decided again").format(
        moves=nphrase("{count} move", "{count} moves", moves),
        timeouts=nphrase("{count} timeout", "{count} timeouts", timeouts),
        rounds=nphrase("{count} scored round", "{count} scored rounds", len(state.rounds)),
    )


def _result(state: State) -> Iterator[str]:
    forfeits = {
        "resigned": _("forfeited (resigned)"),
        "timeouts": _("forfeited (timeouts)"),
        "absent": _("forfeited (absent)"),
        "removed": _("forfeited (removed)"),
    }
    if state.void:
        yield _("this game was set aside, and it counts for nothing")
    for seat, player in enumerate(state.players):
        if state.void:
            place = _("no place (set aside)")
        else:
            place = _("place {place}").format(place=player.place) if player.place else _("no place (aborted)")
        line = _("{seat}, account {account}: {place}, score {score}").format(
            seat=nth_seat(seat), account=player.account, place=place, score=player.score
        )
        yield f"{line}, {forfeits.get(player.forfeit, player.forfeit)}" if player.forfeit else line
