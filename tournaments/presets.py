"""Starting points for a new tournament. Each only fills in the settings form.

The number of entries is not known yet, so each must suit 4 players and 200. So a round robin is given its
rounds: left to itself, at tables of four, it gives 8 players two, and 200 players sixty-six.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django.utils.translation import gettext_lazy

from tongist.core.wording import Text

MINUTE = 60
HOUR = 60 * MINUTE


class Preset(NamedTuple):
    title: Text
    summary: Text
    stages: Sequence[Mapping[str, Any]]
    settings: Mapping[str, Any] = {}


PRESETS = {
    "club-night": Preset(
        gettext_lazy("Club night"),
        gettext_lazy(
            "Three Swiss rounds at tables of four, with real cards. "
            "The players report their scores by phone, and each round follows by itself."
        ),
        [{"format": "swiss", "rounds": 3}],
        {
            "over_the_board": True,
            "self_report": True,
            "unconfirmed_stands": True,
            "round_seconds": 45 * MINUTE,
            "no_show_limit": 2,
            "seeding": "draw",
        },
    ),
    "arranged-league": Preset(
        gettext_lazy("Weekly league, players arrange their games"),
        gettext_lazy(
            "Eight weeks at tables of four, with every fixture known from the start. "
            "Each table agrees on its own time, and a rule settles what is not played."
        ),
        # No Swiss: its fixtures are not known ahead, and one late table holds up the next round.
        [{"format": "round_robin", "rounds": 8}],
        {
            "days_between_rounds": 7,
            "scheduling": "agreed",
            "start_seconds": 15 * MINUTE,
            "away_points": "average",
            "no_show_limit": 2,
            "seeding": "draw",
        },
    ),
    "weekly-league": Preset(
        gettext_lazy("Weekly league"),
        gettext_lazy(
            "Eight Swiss rounds, one a week at a fixed time, with a match of four games at each table."
        ),
        [{"format": "swiss", "rounds": 8, "games_per_table": 4}],
        {"days_between_rounds": 7, "start_seconds": HOUR},
    ),
    "swiss-top-8": Preset(
        gettext_lazy("Swiss with top 8"),
        gettext_lazy(
            "Swiss rounds for everyone. The best eight, or all if there are fewer, then play a knockout."
        ),
        [{"format": "swiss", "advance": 8}, {"format": "knockout"}],
    ),
    "knockout": Preset(
        gettext_lazy("Knockout"),
        gettext_lazy("Half of each table goes on, until one table is left. The quickest way to a champion."),
        [{"format": "knockout"}],
    ),
    "groups-playoff": Preset(
        gettext_lazy("Groups and playoff"),
        gettext_lazy("Four Swiss rounds in each of two groups. The best two of each meet in the final."),
        [{"format": "swiss", "rounds": 4, "groups": 2, "advance": 4}, {"format": "knockout"}],
    ),
    "double-elimination": Preset(
        gettext_lazy("Double elimination"),
        gettext_lazy("One against one, with a second chance: it takes two defeats to go out."),
        [{"format": "double_elimination"}],
    ),
    "teams": Preset(
        gettext_lazy("Team Swiss"),
        gettext_lazy("Teams of two, with partners seated opposite, in Swiss rounds."),
        [{"format": "swiss"}],
        {"teams": True},
    ),
}
