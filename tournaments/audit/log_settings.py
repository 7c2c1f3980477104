"""The bounds on a log's settings, outside which its standings would mean nothing or never be worked out."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from games.engine.rules import MAX_PLAYERS, MIN_PLAYERS
from games.translation import gettext as _
from tournaments.audit.requiring import Impossible, require
from tournaments.formats.registry import FORMATS
from tournaments.formats.tie_breaks import TIE_BREAKS
from tournaments.formats.values import MAX_APART_ROUNDS, MAX_ROUNDS
from tournaments.log.lines import Number

FIXED_AT_START = (
    "rules",
    "seeding",
    "place_points",
    "tie_breaks",
    "over_the_board",
    "drop_under_half",
    "independent_tables",
    "scheduling",
    "deadline_rule",
    "away_points",
)
# An older log lacks these, and means these values.
SCHEDULING = {"scheduling": "fixed", "deadline_rule": "walkover"}
Points = Annotated[str, Meta(pattern=r"^-?[0-9]{1,6}(\.[0-9]{1,2})?$")]


class _Settings(Struct):
    rules: dict[str, Any]
    seeding: str
    place_points: Annotated[list[Points], Meta(min_length=2, max_length=MAX_PLAYERS)]
    tie_breaks: list[str]
    over_the_board: bool
    drop_under_half: bool = False
    independent_tables: bool = False
    away_limit: Annotated[int, Meta(ge=0, le=MAX_ROUNDS)] = 0
    away_points: Literal["nothing", "last", "average"] = "nothing"
    no_show_limit: Annotated[int, Meta(ge=2)] | None = None
    keep_clubs_apart: bool = False
    apart_rounds: Annotated[int, Meta(ge=1, le=MAX_APART_ROUNDS)] = 2


class _Stage(Struct):
    format: str
    table_size: Annotated[int, Meta(ge=MIN_PLAYERS, le=MAX_PLAYERS)]
    games_per_table: Annotated[int, Meta(ge=1, le=1000)]
    rounds: Annotated[int, Meta(ge=1, le=MAX_ROUNDS)] | None
    groups: Number
    advance: Number | None
    advance_per_table: Number | None
    third_place: bool


def check_settings(given: Mapping[str, Any], given_stages: Sequence[Mapping[str, Any]]) -> None:
    try:
        settings, stages = msgspec.convert(given, _Settings), msgspec.convert(given_stages, list[_Stage])
    except msgspec.ValidationError as error:
        raise Impossible(
            _("It has a setting that no tournament may have. {error}.").format(error=error)
        ) from None
    formats = {stage.format for stage in stages}
    require(bool(formats) and formats <= set(FORMATS), _("It has a format that this program does not know."))
    require(
        set(settings.tie_breaks) <= set(TIE_BREAKS), _("It has a tie-break that this program does not know.")
    )
    seats_a_side = 2 if settings.rules.get("teams") else 1
    fit = all((stage.advance_per_table or 1) < stage.table_size // seats_a_side for stage in stages)
    require(fit, _("It has tables that are too small for their stage."))
