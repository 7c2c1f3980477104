"""Reads the scores that a player gives, and refuses those that cannot be."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import msgspec
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from tongist.core.problems import Invalid
from tournaments.formats import possible_scores
from tournaments.formats.reported import Games, Score
from tournaments.models import Side, Table
from tournaments.services.reporting import seats

Given = Sequence[Mapping[str, Score]]  # for each game, by entry id


def read(table: Table, sides: list[Side], given: Given) -> Games:
    """A table of several games gives each of them, or else their totals as one."""
    field, count = "results" if len(given) == 1 else "games", table.round.stage.games_per_table
    if len(given) not in (1, count):
        raise Invalid(
            "games",
            ngettext(
                "This table plays {count} game. Give each, or the totals.",
                "This table plays {count} games. Give each, or the totals.",
                count,
            ).format(count=count),
        )
    ids, names = seats.ids_of(sides), [side.entry.name for side in sides]
    rules, games = seats.rules_at(table, len(sides)), []
    for number, scores in enumerate(given, start=1):
        where = partial(_in_game, number if len(given) > 1 else None)
        if sorted(scores) != sorted(ids):
            raise Invalid(
                field, where(_("Give one result for each of {names}.").format(names=", ".join(names)))
            )
        game = [scores[id_] for id_ in ids]
        for side, name in zip(game, names, strict=True):
            if side.absent and (side.score or side.tricks):
                raise Invalid(field, where(_("{name} did not come, and so has no score.").format(name=name)))
        came = {at: side for at, side in enumerate(game) if not side.absent}
        if not came:
            raise Invalid(field, where(_("Somebody must have come. If nobody did, tell a referee.")))
        if len(came) == 1:
            came = dict.fromkeys(came, Score())  # Nothing was played.
        elif not any(side.tricks for side in came.values()):
            came = {at: Score(side.score) for at, side in came.items()}  # Nobody counted.
        if fault := possible_scores.why_impossible(rules, came, names, count // len(given)):
            raise Invalid(field, where(fault))
        games.append(tuple(came.get(at, Score(absent=True)) for at in range(len(ids))))
    return tuple(games)


def doubts(table: Table, games: Games) -> list[str]:
    """What suggests that a game was not played out. Totals of several games suggest nothing."""
    if len(games) != table.round.stage.games_per_table:
        return []
    rules = seats.rules_at(table, len(games[0]))
    return [
        _in_game(number if len(games) > 1 else None, doubt)
        for number, game in enumerate(games, start=1)
        if (doubt := possible_scores.doubt(rules, game))
    ]


def _in_game(number: int | None, fault: str) -> str:
    return _("Game {number}: {fault}").format(number=number, fault=fault) if number else fault


def stored(games: Any) -> Games:
    return msgspec.convert(games, Games)
