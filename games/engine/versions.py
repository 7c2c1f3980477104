"""The versions of the rules. A game's first event names one, and it says which options the game can have.

Play changes only through a new option whose default is the play before it. So one engine decides the games
of every version, and a game that uses nothing new is written just as the first release wrote it.
"""

from typing import Any

from msgspec.structs import asdict

from games.engine.rules import OPTIONS_ADDED, Rules

_LATER_DEFAULTS = [item for item in asdict(Rules()).items() if item[0] not in OPTIONS_ADDED[1]]
_ADDED_IN = {name: version for version, names in OPTIONS_ADDED.items() for name in names}


def written_options(rules: Rules) -> dict[str, Any]:
    """As events and views give them: all of version 1's options, and later ones unless at their default."""
    options = asdict(rules)
    for name, default in _LATER_DEFAULTS:
        if options[name] == default:
            del options[name]
    return options


def version_of(rules: Rules) -> int:
    """The oldest version that has these rules, so that the most verifiers can check the game."""
    return max(_ADDED_IN[name] for name in written_options(rules))
