"""Starting points for a new tournament. Each only fills in the settings form."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

HOUR = 60 * 60


class Preset(NamedTuple):
    title: str
    summary: str
    stages: Sequence[Mapping[str, Any]]
    settings: Mapping[str, Any] = {}


PRESETS = {
    "club-night": Preset(
        "Club night",
        "Three Swiss rounds at tables of four, with real cards. You type the results in.",
        [{"format": "swiss", "rounds": 3}],
        {"over_the_board": True, "draft_rounds": True, "seeding": "draw"},
    ),
    "weekly-league": Preset(
        "Weekly league",
        "A round robin with one round a week, and a match of four games at each table.",
        [{"format": "round_robin", "games_per_table": 4}],
        {"days_between_rounds": 7, "start_seconds": HOUR},
    ),
    "swiss-top-8": Preset(
        "Swiss with top 8",
        "Swiss rounds for everyone. The best eight then play two semi-finals and a final.",
        [{"format": "swiss", "advance": 8}, {"format": "knockout"}],
    ),
    "knockout": Preset(
        "Knockout",
        "Half of each table goes on, until one table is left. The quickest way to a champion.",
        [{"format": "knockout"}],
    ),
    "groups-playoff": Preset(
        "Groups and playoff",
        "Two round-robin groups. The best two of each meet in the playoff.",
        [{"format": "round_robin", "groups": 2, "advance": 4}, {"format": "knockout"}],
    ),
    "double-elimination": Preset(
        "Double elimination",
        "One against one, with a second chance: it takes two defeats to go out.",
        [{"format": "double_elimination"}],
    ),
    "teams": Preset(
        "Team Swiss",
        "Teams of two, with partners seated opposite, in Swiss rounds.",
        [{"format": "swiss"}],
        {"teams": True},
    ),
}
