"""The formats that a stage can have, in the order in which they are offered."""

from typing import Protocol

from games.translation import gettext as _
from tournaments.formats.base import Format
from tournaments.formats.double_elimination import DoubleElimination
from tournaments.formats.knockout import Knockout
from tournaments.formats.round_robin import RoundRobin
from tournaments.formats.swiss import Swiss

FORMATS: dict[str, Format] = {
    format_.name: format_
    for format_ in (
        Swiss(),
        RoundRobin(),
        Knockout(),
        DoubleElimination(),
    )
}


class UnknownFormat(LookupError):
    pass


class HasFormat(Protocol):
    @property
    def format(self) -> str: ...


def format_of(stage: HasFormat) -> Format:
    """Takes a stage's row or its `Settings`."""
    if stage.format not in FORMATS:
        raise UnknownFormat(
            _("There is no format {format}. The formats are {formats}.").format(
                format=repr(stage.format), formats=", ".join(FORMATS)
            )
        )
    return FORMATS[stage.format]
