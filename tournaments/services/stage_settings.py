"""Reads a tournament's stages, and refuses settings that could not be played."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

from tongist.core.problems import Invalid
from tournaments.models import Stage, Tournament
from tournaments.services.checks import fill

MAX_STAGES = 5
_LEAGUE_FORMATS = (Stage.Format.SWISS, Stage.Format.ROUND_ROBIN)
ONLY_FOR = {
    "rounds": _LEAGUE_FORMATS,
    "groups": _LEAGUE_FORMATS,
    "advance_per_table": (Stage.Format.KNOCKOUT,),
    "third_place": (Stage.Format.KNOCKOUT,),
}


def read_stages(tournament: Tournament, given: Sequence[Mapping[str, Any]]) -> list[Stage]:
    if not 1 <= len(given) <= MAX_STAGES:
        raise Invalid("stages", f"Give 1 to {MAX_STAGES} stages.")
    stages = [_read_stage(tournament, index, values) for index, values in enumerate(given)]
    for index, (stage, following) in enumerate(pairwise(stages)):
        if stage.advance is None:
            raise Invalid(f"stages.{index}.advance", "Say how many go on to the next stage.")
        if stage.advance < stage.groups:
            raise Invalid(
                f"stages.{index}.advance", f"Let at least one go on from each of the {stage.groups} groups."
            )
        if stage.advance < 2 * following.groups:
            raise Invalid(
                f"stages.{index + 1}.groups", f"{stage.advance} entries cannot fill that many groups."
            )
    return stages


def _read_stage(tournament: Tournament, index: int, values: Mapping[str, Any]) -> Stage:
    path, seats_a_side = f"stages.{index}.", 2 if tournament.teams else 1
    stage = Stage(tournament=tournament, number=index + 1)
    if values.get("format") == Stage.Format.DOUBLE_ELIMINATION:
        stage.table_size = 2 * seats_a_side
    fill(stage, values, path)
    for name, formats in ONLY_FOR.items():
        if stage.format not in formats and getattr(stage, name) != getattr(Stage(), name):
            raise Invalid(path + name, f"A {stage.get_format_display().lower()} stage does not use this.")
    if tournament.teams and stage.table_size not in (4, 6):
        raise Invalid(path + "table_size", "Teams need four or six seats at a table.")
    sides = stage.table_size // seats_a_side
    if stage.format == Stage.Format.DOUBLE_ELIMINATION and sides != 2:
        raise Invalid(
            path + "table_size", f"Double elimination has two sides a table: {2 * seats_a_side} seats."
        )
    if stage.format == Stage.Format.KNOCKOUT:
        stage.advance_per_table = stage.advance_per_table or sides // 2
        if stage.advance_per_table >= sides:
            raise Invalid(
                path + "advance_per_table",
                f"Every table must drop somebody, so at most {sides - 1} can go on.",
            )
    return stage
