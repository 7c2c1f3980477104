"""Events in plain words. It is given only what `views` lets its reader see, so it cannot tell more."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import NamedTuple

from games.engine.commands import SERVER
from games.engine.scoring import CAUGHT_LIE_BONUS, FAILED_CHALLENGE_PENALTY
from games.engine.views import Json
from games.translation import gettext as _
from games.translation import gettext_noop, listed, ngettext

Names = Sequence[str]
Teller = Callable[[Json, Names], str]

SCORE_PARTS = {
    "cards": gettext_noop("cards"),
    "doubled": gettext_noop("Double Down"),
    "challenges": gettext_noop("lies caught"),
    "most_tricks": gettext_noop("most tricks"),
    "tongist": gettext_noop("Tongist Card"),
    "perfect": gettext_noop("all seven tricks"),
    "tokens": gettext_noop("unspent tokens"),
}
_ABORTS = {
    "resigned": gettext_noop("The game was aborted: a player left before it started."),
    "nobody_came": gettext_noop("The game was aborted: nobody came to the table."),
    "called_off": gettext_noop("The game was aborted: it was called off."),
    "restored": gettext_noop(
        "The game was aborted: the server was restored from a backup, so it is played anew with other cards."
    ),
}


class Cause(NamedTuple):
    part: str
    label: str
    points: int


def causes_of(line: Json, failed_challenges: int) -> list[Cause]:
    """What a seat's score came from. A stored line counts failed challenges among its `tokens`."""
    penalty = failed_challenges * FAILED_CHALLENGE_PENALTY
    points = line | {"tokens": line["tokens"] + penalty}
    causes = [Cause(part, _(label), points[part]) for part, label in SCORE_PARTS.items() if points[part]]
    if penalty:
        label = _("failed challenges") if failed_challenges > 1 else _("failed challenge")
        causes.append(Cause("tokens", label, -penalty))
    return causes


def score_labels() -> dict[str, str]:
    return {part: _(label) for part, label in SCORE_PARTS.items()}


def joker_as(card: str) -> str:
    return _("a Joker as {card}").format(card=card)


def describe_to(seat: int | None, event_type: str, data: Json, names: Names) -> str | None:
    """What an event means for this seat, if it is the seat's own Swap or a challenge by or of it."""
    if event_type == "card_swapped" and seat == data["seat"]:
        return _("You swapped {discarded} and drew {drawn}.").format_map(data)
    if event_type != "claim_challenged" or seat not in (data["seat"], data["target"]):
        return None
    challenged, lost = seat == data["target"], data["tokens_lost"]
    return (_to_the_challenged if challenged else _to_the_challenger)(data["caught"], lost).format(
        name=names[data["seat" if challenged else "target"]],
        card=data["card"],
        count=lost,
        points=_points(CAUGHT_LIE_BONUS if data["caught"] else FAILED_CHALLENGE_PENALTY),
    )


def _to_the_challenged(caught: bool, lost: int) -> str:
    if caught:
        return _("{name} caught your lie, for {points}.")
    if not lost:
        return _("{name} challenged your true claim, and had no more tokens to lose.")
    return ngettext(
        "{name} challenged your true claim, and lost {count} more token.",
        "{name} challenged your true claim, and lost {count} more tokens.",
        lost,
    )


def _to_the_challenger(caught: bool, lost: int) -> str:
    if caught:
        return _("You caught a lie, for {points}: it was {card}.")
    if not lost:
        return _("{name} told the truth, and you had no more tokens to lose. That costs {points}.")
    return ngettext(
        "{name} told the truth, and you lost {count} more token. That costs {points}.",
        "{name} told the truth, and you lost {count} more tokens. That costs {points}.",
        lost,
    )


def _points(count: int) -> str:
    return ngettext("{count} point", "{count} points", count).format(count=count)


def describe(
    event_type: str, data: Json, names: Names, failed_challenges: Sequence[Sequence[int]] = ()
) -> str:
    """`failed_challenges` is that of any state since the event."""
    if event_type == "round_scored" and failed_challenges:
        return _round_scored(data, names, failed_challenges[data["round"] - 1])
    return _TELLERS[event_type](data, names) if event_type in _TELLERS else _("Something happened.")


def _round_dealt(data: Json, names: Names) -> str:
    lines = [_("{name} dealt round {round}.").format(name=names[data["dealer"]], round=data["round"])]
    for name, hand in zip(names, data.get("hands", ()), strict=False):
        lines.append(_("{name} held {cards}.").format(name=name, cards=" ".join(hand)))
    return "\n".join(lines)


def _card_played(data: Json, names: Names) -> str:
    if data["by"] != "player":
        words = _("The server played {card} for {name}.")
    elif data["claim"]:
        words = _("{name} played {card} face down, claiming {claim}.")
    else:
        words = _("{name} played {card}.")
    card = joker_as(data["as"]) if data["as"] else data["card"] or _("a card")
    return words.format(name=names[data["seat"]], card=card, claim=data["claim"])


def _trick_won(data: Json, names: Names) -> str:
    if data["doubled"]:
        words = _("{name} won the trick ({cards}) for {points} points, doubled.")
    else:
        words = _("{name} won the trick ({cards}) for {points} points.")
    return words.format(name=names[data["seat"]], cards=" ".join(data["cards"]), points=data["points"])


def _card_swapped(data: Json, names: Names) -> str:
    words = _("{name} swapped {discarded} for {drawn}.") if data["drawn"] else _("{name} swapped a card.")
    return words.format(name=names[data["seat"]], **data)


def _claim_challenged(data: Json, names: Names) -> str:
    if data["caught"]:
        words = _("{name} challenged {target}. The card was {card}: a lie, caught.")
    else:
        words = _("{name} challenged {target}. The card was {card}: as claimed. Tokens lost: {lost}.")
    return words.format(
        name=names[data["seat"]], target=names[data["target"]], card=data["card"], lost=data["tokens_lost"]
    )


def _seats_forfeited(data: Json, names: Names) -> str:
    count = len(data["seats"])
    words = {
        "resigned": ngettext("{names} resigned.", "{names} resigned.", count),
        "timeouts": ngettext(
            "{names} forfeited after too many timeouts in a row.",
            "{names} forfeited after too many timeouts in a row.",
            count,
        ),
        "absent": ngettext(
            "{names} forfeited by missing the start deadline.",
            "{names} forfeited by missing the start deadline.",
            count,
        ),
        "removed": ngettext("{names} had to leave the game.", "{names} had to leave the game.", count),
    }
    return words[data["reason"]].format(names=listed(names[seat] for seat in data["seats"]))


def _time_given_back(data: Json, names: Names) -> str:
    lost = datetime.fromisoformat(data["outage_end"]) - datetime.fromisoformat(data["outage_start"])
    if lost.total_seconds() < 1:
        return _("The server was busy, so a moment was added to the clock.")
    words = _("The server could not be reached, so {seconds} s were added to the clock.")
    return words.format(seconds=round(lost.total_seconds()))


def _round_scored(data: Json, names: Names, failed_challenges: Sequence[int] = ()) -> str:
    words = _("Round {round} was scored.").format(round=data["round"])
    for name, line, failed in zip(names, data["lines"], failed_challenges or [0] * len(names), strict=True):
        parts = ", ".join(f"{cause.label} {cause.points:+}" for cause in causes_of(line, failed))
        words += f"\n{name}: {line['total']}" + (f" ({parts})." if parts else ".")
    return words


def _time_added(data: Json, names: Names) -> str:
    if data["by"] == SERVER:
        return _("This turn waits longer, for a player who sat down in time and then left.")
    return _("A referee added {seconds} s to the clock.").format(seconds=data["seconds"])


def _score_adjusted(data: Json, names: Names) -> str:
    words = _("A referee changed the score of {name} by {points}.")
    return words.format(name=names[data["seat"]], points=f"{data['points']:+}")


def _game_aborted(data: Json, names: Names) -> str:
    if data.get("by") == SERVER:
        return _("The server ended the game, because no person was playing it any more.")
    return _(_ABORTS[data["reason"]])


def _of_a_seat(message: str) -> Teller:
    return lambda data, names: _(message).format(name=names[data["seat"]])


def _of_places(message: str) -> Teller:
    def tell(data: Json, names: Names) -> str:
        placed = sorted(zip(data["places"], names, strict=True), key=lambda pair: pair[0])
        return _(message).format(places=", ".join(f"{place}. {name}" for place, name in placed))

    return tell


_TELLERS: dict[str, Teller] = {
    "game_created": lambda data, names: _("The table was set for {names}.").format(names=listed(names)),
    "seat_ready": _of_a_seat(gettext_noop("{name} was ready.")),
    "round_dealt": _round_dealt,
    "card_played": _card_played,
    "trick_won": _trick_won,
    "card_swapped": _card_swapped,
    "claim_challenged": _claim_challenged,
    "doubled_down": _of_a_seat(gettext_noop("{name} doubled down.")),
    "turn_timed_out": _of_a_seat(gettext_noop("{name} ran out of time.")),
    "seats_forfeited": _seats_forfeited,
    "time_given_back": _time_given_back,
    "game_paused": lambda data, names: _("A referee paused the game."),
    "game_resumed": lambda data, names: _("A referee resumed the game."),
    "time_added": _time_added,
    "round_scored": _round_scored,
    "game_finished": _of_places(gettext_noop("The game is over: {places}.")),
    "places_revised": _of_places(gettext_noop("The places are now: {places}.")),
    "dispute_dismissed": lambda data, names: _("A referee dismissed a dispute."),
    "score_adjusted": _score_adjusted,
    "round_voided": lambda data, names: _("A referee voided round {round}, to be dealt again.").format_map(
        data
    ),
    "seat_ruled_out": _of_a_seat(gettext_noop("A referee ruled that {name} forfeits.")),
    "seat_reinstated": _of_a_seat(gettext_noop("A referee reinstated {name}.")),
    "places_set": _of_places(gettext_noop("A referee set the places: {places}.")),
    "game_voided": lambda data, names: _("A referee set this game aside. It counts for nothing."),
    "game_aborted": _game_aborted,
}
