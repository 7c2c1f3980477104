"""Which changes to the stages leave what was played as it was. The server asks, and so does `verify`."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from games.translation import gettext as _
from tournaments.formats import groups, stages
from tournaments.formats.registry import FORMATS
from tournaments.log.setting_names import setting_phrase
from tournaments.log.state import State, format_settings


class Refusal(NamedTuple):
    field: str
    reason: str


def stage_in_play(state: State) -> int:
    """The latest that has begun. The first begins at the start, and a draft begins no other."""
    return max(
        [1, *(stage for stage, __ in state.rounds), *(n for n, field in state.groups.items() if field)]
    )


def changeable_in_play(format_: str) -> tuple[str, ...]:
    """Only a round that is seated from the standings is the same however many follow it."""
    return ("rounds", "advance") if FORMATS[format_].follows_standings else ("advance",)


def why_not_restaged(state: State, new: Sequence[Mapping[str, Any]]) -> Refusal | None:
    """For a tournament that has started."""
    if tuple(new) == state.stages:
        return None
    if state.status not in ("running", "paused"):
        return Refusal("stages", _("The stages cannot be changed once the tournament has ended."))
    current = stage_in_play(state)
    if len(new) < current:
        return Refusal(
            "stages", _("Stage {current} has begun, so it cannot be removed.").format(current=current)
        )
    for number, (was, now) in enumerate(zip(state.stages[:current], new, strict=False), start=1):
        free = changeable_in_play(was["format"]) if number == current else ()
        if fixed := [name for name in was if now[name] != was[name] and name not in free]:
            setting = setting_phrase(fixed[0])
            return Refusal(
                "stages",
                _("Stage {number} has begun, so its setting of {setting} is fixed.").format(
                    number=number, setting=setting
                ),
            )
    if new[current - 1]["rounds"] == state.stages[current - 1]["rounds"]:
        return None
    reason = _why_not_these_rounds(state, current, new[current - 1])
    return Refusal(f"stages.{current - 1}.rounds", reason) if reason else None


def rounds_by_group(state: State, stage: int, settings: Mapping[str, Any]) -> dict[int, int]:
    """How many each group of a stage would play under these settings."""
    return {
        group: stages.rounds_of(replace(field, settings=format_settings(settings, state.teams)))
        for group, field in groups.fields_of(state.competition(), stage).items()
    }


def _why_not_these_rounds(state: State, stage: int, settings: Mapping[str, Any]) -> str:
    then, now = (rounds_by_group(state, stage, one) for one in (state.stages[stage - 1], settings))
    most = max(now.values(), default=0)
    kept = [at.round for at in state.tables if at.stage == stage and at.round > now[at.group]]
    kept += [number for in_stage, number in state.gaps if in_stage == stage and number > most]
    if kept:
        return _("Round {number} has begun, so it cannot be dropped.").format(number=max(kept))
    latest = max((number for in_stage, number in state.rounds if in_stage == stage), default=0)
    if max(then.values(), default=0) < latest <= most:
        return _(
            "Round {latest} was dropped after it had been published, and cannot be brought back."
        ).format(latest=latest)
    return ""
