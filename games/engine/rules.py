"""A game's options: their limits, their defaults, and the reading of them."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from games.engine.power_cards import POWER_CARDS
from games.translation import gettext as _

# The options that each version of the rules brought. A released line, and its defaults, never change.
OPTIONS_ADDED = {
    1: (
        "target_score",
        "max_rounds",
        "decks",
        "jokers",
        "power_cards",
        "tokens",
        "teams",
        "turn_seconds",
        "max_timeouts",
        "swap_discard",
        "tongist_bonus",
    ),
}
RULES_VERSION = max(OPTIONS_ADDED)
MIN_PLAYERS = 2
MAX_PLAYERS = 6
HAND_SIZE = 7
SWAP_COST = 1
CHALLENGE_COST = 2
FAILED_CHALLENGE_LOSS = 2
DOUBLE_DOWN_COST = 3
JOKERS_PER_DECK = 2
SWAP_DISCARDS = ("bottom", "top")

LIMITS = {
    "target_score": (1, 2000),
    "max_rounds": (1, 50),
    "decks": (1, 2),
    "jokers": (0, 2 * JOKERS_PER_DECK),
    "tokens": (0, 10),
    "turn_seconds": (1, 14 * 24 * 60 * 60),
    "max_timeouts": (1, 100),
    "tongist_bonus": (0, 100),
}
NULLABLE = ("max_rounds", "turn_seconds")


class Rules(Struct, frozen=True):
    target_score: int = 200
    max_rounds: int | None = None
    decks: int = 1
    jokers: int = 0
    power_cards: tuple[str, ...] = ()
    tokens: int = 5
    teams: bool = False
    turn_seconds: int | None = None
    max_timeouts: int = 3
    swap_discard: str = "bottom"
    tongist_bonus: int = 25


class BadOption(ValueError):
    def __init__(self, option: str, reason: str) -> None:
        super().__init__(f"{option}: {reason}")
        self.option = option
        self.reason = reason


def read_rules(options: Mapping[str, Any], players: int) -> Rules:
    """The full rules for a table of `players`, from the options that were chosen."""
    chosen = {name: _read_option(name, value) for name, value in options.items()}
    rules = Rules(**{"decks": 2 if players >= 5 else 1, **chosen})
    if rules.jokers > JOKERS_PER_DECK * rules.decks:
        raise BadOption(
            "jokers",
            _(
                "A table of {players} plays with one deck here, which allows {most} Jokers at "
                "most. Use fewer Jokers, or set decks to 2."
            ).format(players=players, most=JOKERS_PER_DECK),
        )
    if rules.teams and players not in (4, 6):
        raise BadOption("teams", _("Teams need four or six players, not {players}.").format(players=players))
    return rules


def _read_option(name: str, value: object) -> Any:
    if name not in Rules.__struct_fields__:
        raise BadOption(
            name,
            _("There is no such option. The options are {options}.").format(
                options=", ".join(Rules.__struct_fields__)
            ),
        )
    if name in LIMITS:
        return _read_number(name, value)
    if name == "power_cards":
        return _read_power_cards(value)
    if name == "swap_discard":
        place = value.strip().lower() if isinstance(value, str) else None
        if place not in SWAP_DISCARDS:
            raise BadOption(name, _('Give "bottom" or "top".'))
        return place
    if not isinstance(value, bool):
        raise BadOption(name, _("Give true or false."))
    return value


def _read_number(name: str, value: object) -> int | None:
    if value is None and name in NULLABLE:
        return None
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    lowest, highest = LIMITS[name]
    if type(value) is not int or not lowest <= value <= highest:
        reason = (
            _("Give a whole number from {lowest} to {highest}, or null.")
            if name in NULLABLE
            else _("Give a whole number from {lowest} to {highest}.")
        )
        raise BadOption(name, reason.format(lowest=lowest, highest=highest))
    return value


def _read_power_cards(value: object) -> tuple[str, ...]:
    known = ", ".join(sorted(POWER_CARDS))
    if not isinstance(value, list | tuple) or not all(isinstance(name, str) for name in value):
        raise BadOption("power_cards", _("Give a list of any of {known}.").format(known=known))
    names = sorted(name.strip().upper() for name in value)
    for name in names:
        if name not in POWER_CARDS:
            raise BadOption(
                "power_cards",
                _("{name} is not a power card. Choose from {known}.").format(
                    name=repr(name[:40]), known=known
                ),
            )
        if names.count(name) > 1:
            raise BadOption(
                "power_cards",
                _("{name} is listed twice, and a deck holds one copy of each.").format(name=name),
            )
    return tuple(names)
