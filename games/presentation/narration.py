"""Events in plain words. It is given only what `views` lets its reader see, so it cannot tell more."""

from collections.abc import Callable, Sequence
from datetime import datetime

from games.engine.views import Json

Names = Sequence[str]

SCORE_PARTS = {
    "cards": "cards",
    "doubled": "Double Down",
    "challenges": "lies caught",
    "most_tricks": "most tricks",
    "tongist": "Tongist Card",
    "perfect": "all seven tricks",
    "tokens": "unspent tokens",
}
_FORFEITS = {
    "resigned": "resigned",
    "timeouts": "forfeited after too many timeouts in a row",
    "absent": "forfeited by missing the start deadline",
    "removed": "had to leave the game",
}
_ABORTS = {
    "resigned": "a player left before it started",
    "nobody_came": "nobody came to the table",
    "called_off": "it was called off",
    "restored": "the server was restored from a backup, so it is played anew with other cards",
}


def describe(event_type: str, data: Json, names: Names) -> str:
    return _TELLERS[event_type](data, names) if event_type in _TELLERS else "Something happened."


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def _round_dealt(data: Json, names: Names) -> str:
    words = f"{names[data['dealer']]} dealt round {data['round']}."
    for name, hand in zip(names, data.get("hands", ()), strict=False):
        words += f"\n{name} held {' '.join(hand)}."
    return words


def _card_played(data: Json, names: Names) -> str:
    name = names[data["seat"]]
    card = f"a Joker as {data['as']}" if data["as"] else data["card"] or "a card"
    if data["by"] != "player":
        return f"The server played {card} for {name}."
    return f"{name} played {card}" + (f" face down, claiming {data['claim']}." if data["claim"] else ".")


def _trick_won(data: Json, names: Names) -> str:
    doubled = ", doubled" if data["doubled"] else ""
    cards = " ".join(data["cards"])
    return f"{names[data['seat']]} won the trick ({cards}) for {data['points']} points{doubled}."


def _card_swapped(data: Json, names: Names) -> str:
    cards = f"{data['discarded']} for {data['drawn']}" if data["drawn"] else "a card"
    return f"{names[data['seat']]} swapped {cards}."


def _claim_challenged(data: Json, names: Names) -> str:
    outcome = "a lie, caught" if data["caught"] else f"as claimed. Tokens lost: {data['tokens_lost']}"
    return (
        f"{names[data['seat']]} challenged {names[data['target']]}. The card was {data['card']}: {outcome}."
    )


def _time_given_back(data: Json, names: Names) -> str:
    lost = datetime.fromisoformat(data["outage_end"]) - datetime.fromisoformat(data["outage_start"])
    return f"The server could not be reached, so {lost.total_seconds():.0f} s were added to the clock."


def _round_scored(data: Json, names: Names) -> str:
    words = f"Round {data['round']} was scored."
    for name, line in zip(names, data["lines"], strict=True):
        parts = ", ".join(f"{label} {line[part]:+}" for part, label in SCORE_PARTS.items() if line[part])
        words += f"\n{name}: {line['total']}" + (f" ({parts})." if parts else ".")
    return words


def _places(data: Json, names: Names) -> str:
    placed = sorted(zip(data["places"], names, strict=True), key=lambda pair: pair[0])
    return ", ".join(f"{place}. {name}" for place, name in placed)


_TELLERS: dict[str, Callable[[Json, Names], str]] = {
    "game_created": lambda data, names: f"The table was set for {_listed(names)}.",
    "seat_ready": lambda data, names: f"{names[data['seat']]} was ready.",
    "round_dealt": _round_dealt,
    "card_played": _card_played,
    "trick_won": _trick_won,
    "card_swapped": _card_swapped,
    "claim_challenged": _claim_challenged,
    "doubled_down": lambda data, names: f"{names[data['seat']]} doubled down.",
    "turn_timed_out": lambda data, names: f"{names[data['seat']]} ran out of time.",
    "seats_forfeited": lambda data, names: (
        f"{_listed([names[seat] for seat in data['seats']])} {_FORFEITS[data['reason']]}."
    ),
    "time_given_back": _time_given_back,
    "game_paused": lambda data, names: "A referee paused the game.",
    "game_resumed": lambda data, names: "A referee resumed the game.",
    "time_added": lambda data, names: f"A referee added {data['seconds']} s to the clock.",
    "round_scored": _round_scored,
    "game_finished": lambda data, names: f"The game is over: {_places(data, names)}.",
    "places_revised": lambda data, names: f"The places are now: {_places(data, names)}.",
    "dispute_dismissed": lambda data, names: "A referee dismissed a dispute.",
    "score_adjusted": lambda data, names: (
        f"A referee changed the score of {names[data['seat']]} by {data['points']:+}."
    ),
    "round_voided": lambda data, names: f"A referee voided round {data['round']}, to be dealt again.",
    "seat_ruled_out": lambda data, names: f"A referee ruled that {names[data['seat']]} forfeits.",
    "seat_reinstated": lambda data, names: f"A referee reinstated {names[data['seat']]}.",
    "places_set": lambda data, names: f"A referee set the places: {_places(data, names)}.",
    "game_voided": lambda data, names: "A referee set this game aside, to be played anew.",
    "game_aborted": lambda data, names: f"The game was aborted: {_ABORTS[data['reason']]}.",
}
