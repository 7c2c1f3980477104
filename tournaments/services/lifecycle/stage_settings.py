"""Reads a tournament's stages, and refuses settings that could not be played."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from tongist.core.problems import Invalid
from tournaments.formats.base import Format
from tournaments.formats.registry import FORMATS, format_of
from tournaments.formats.tie_breaks import default_order
from tournaments.models import Stage, Tournament
from tournaments.models.settings import declared_settings
from tournaments.services.base.checks import fill_settings

MAX_STAGES = 5
_SIDES = {
    2: gettext_noop("{format} has two sides a table: {seats} seats."),
    3: gettext_noop("{format} has three sides a table: {seats} seats."),
    4: gettext_noop("{format} has four sides a table: {seats} seats."),
    5: gettext_noop("{format} has five sides a table: {seats} seats."),
    6: gettext_noop("{format} has six sides a table: {seats} seats."),
}


def formats_taking(name: str) -> list[Format]:
    """The formats that take a stage's setting."""
    if name == "table_size":
        return [format_ for format_ in FORMATS.values() if format_.sides is None]
    by_format = declared_settings(Stage)[name].by_format
    return [format_ for format_ in FORMATS.values() if name in format_.options or not by_format]


def read_stages(tournament: Tournament, given: Sequence[Mapping[str, Any]]) -> list[Stage]:
    if not 1 <= len(given) <= MAX_STAGES:
        raise Invalid("stages", _("Give 1 to {most} stages.").format(most=MAX_STAGES))
    stages = [_read_stage(tournament, index, values) for index, values in enumerate(given)]
    for index, (stage, following) in enumerate(pairwise(stages)):
        if stage.advance is None:
            raise Invalid(f"stages.{index}.advance", _("Say how many go on to the next stage."))
        if stage.advance < stage.groups:
            raise Invalid(
                f"stages.{index}.advance",
                _("Let at least one go on from each of the {groups} groups.").format(groups=stage.groups),
            )
        if stage.advance < 2 * following.groups:
            raise Invalid(
                f"stages.{index + 1}.groups",
                _("{advance} entries cannot fill that many groups.").format(advance=stage.advance),
            )
    return stages


def _read_stage(tournament: Tournament, index: int, values: Mapping[str, Any]) -> Stage:
    path, seats_a_side = f"stages.{index}.", 2 if tournament.teams else 1
    stage = Stage(tournament=tournament, number=index + 1)
    fill_settings(stage, values, path)
    format_ = format_of(stage)
    if format_.sides and "table_size" not in values:
        stage.table_size = format_.sides * seats_a_side
    for name, setting in declared_settings(Stage).items():
        if (
            setting.by_format
            and name not in format_.options
            and getattr(stage, name) != getattr(Stage(), name)
        ):
            raise Invalid(
                path + name, _("A {format} stage does not use this.").format(format=_(format_.label).lower())
            )
    if tournament.teams and stage.table_size not in (4, 6):
        raise Invalid(path + "table_size", _("Teams need four or six seats at a table."))
    sides = stage.table_size // seats_a_side
    if format_.sides and sides != format_.sides:
        needed = _(_SIDES[format_.sides]).format(format=_(format_.label), seats=format_.sides * seats_a_side)
        raise Invalid(path + "table_size", needed)
    if "advance_per_table" in format_.options:
        stage.advance_per_table = stage.advance_per_table or sides // 2
        if stage.advance_per_table >= sides:
            raise Invalid(
                path + "advance_per_table",
                _("Every table must drop somebody, so at most {most} can go on.").format(most=sides - 1),
            )
    return stage


def tie_breaks_for(tournament: Tournament) -> list[str]:
    """By its saved stages."""
    first = tournament.stages.get(number=1)
    return default_order(first.format, first.table_size // (2 if tournament.teams else 1))
