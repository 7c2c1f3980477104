"""A tournament's brackets, ready for the template tournaments/bracket.html."""

from typing import NamedTuple

from tournaments.formats.picture import Box, Line, Picture, draw
from tournaments.models import Side, Stage, Table, Tournament
from tournaments.services.base import reading


class Drawn(NamedTuple):
    stage: Stage
    picture: Picture
    boxes: list[tuple[Box, list[tuple[Line, str]]]]  # each line with the name to show


def brackets_of(tournament: Tournament, *, drafts: bool = False) -> list[Drawn]:
    """Only staff may be shown a draft's cut and swaps."""
    competition = (reading.competition_of if drafts else reading.published_competition)(tournament)
    names = {str(id_): name for id_, name in tournament.entries.values_list("id", "name")}
    drawn = []
    for stage in tournament.stages.all():
        if picture := draw(competition, stage.number, _seated(stage, drafts)):
            boxes = [
                (box, [(line, names[line.entry] if line.entry else line.source) for line in box.lines])
                for box in picture.boxes
            ]
            drawn.append(Drawn(stage, picture, boxes))
    return drawn


def _seated(stage: Stage, drafts: bool) -> dict[tuple[int, int, int], list[str]]:
    sides = Side.objects.filter(
        table__round__stage=stage, table__status__in=[Table.Status.SEATED, Table.Status.PLAYING]
    )
    if not drafts:
        sides = sides.filter(table__round__published=True)
    seated: dict[tuple[int, int, int], list[str]] = {}
    for group, round_, number, entry in sides.values_list(
        "table__group", "table__round__number", "table__number", "entry_id"
    ):
        seated.setdefault((group, round_, number), []).append(str(entry))
    return seated
