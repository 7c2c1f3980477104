"""Something that a tournament needs a person for. `reports.attention` gathers them."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar
from uuid import UUID

from django.db.models import Model, QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _

from games import translation
from tournaments.models import Role, Tournament

MOST_OF_A_KIND = 5

M = TypeVar("M", bound=Model)


class Need(NamedTuple):
    kind: str  # for programs
    text: str
    button: str
    url: str  # of the admin's page where it is done
    role: Role = Role.REFEREE  # the lowest that can do it
    subject: UUID | None = None  # the dispute, round, table or entry, if it is about one


def in_room(tournament: Tournament, page: str = "", *ids: UUID) -> str:
    """The address of a page of the control room, such as `table_result`, or of its tables."""
    return reverse(f"admin:{page or 'tournaments_tournament_change'}", args=[tournament.id, *ids])


def first_few(rows: QuerySet[M], need_of: Callable[[M], Need], rest: str, rest_url: str) -> Iterator[Need]:
    """A need for each of the first rows, and one for the others. `rest` is as in `_("paused tables")`."""
    some = [need_of(row) for row in rows[: MOST_OF_A_KIND + 2]]
    if len(some) < MOST_OF_A_KIND + 2:
        yield from some
        return
    yield from some[:MOST_OF_A_KIND]
    text = _("There are {count} more {rest}.").format(
        count=translation.number(rows.count() - MOST_OF_A_KIND), rest=rest
    )
    yield Need(some[0].kind, text, _("See them all"), rest_url, some[0].role)
