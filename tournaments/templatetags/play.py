from functools import lru_cache
from uuid import UUID

from django import template
from django.template.defaultfilters import floatformat

from games import translation
from tongist.core import languages
from tournaments.models import Table
from tournaments.services.reports import prospects, results, whereabouts

register = template.Library()
register.filter(translation.listed)
register.simple_tag(prospects.prospect_in)


@register.filter
def ordinal(place: int | None) -> str:
    return translation.ordinal(place) if place else ""


@register.filter
def figure(value: float) -> str:
    return _figure(value, languages.current())


@lru_cache(maxsize=4096)
def _figure(value: float, language: str) -> str:
    """A page of standings has hundreds, and few different ones."""
    return floatformat(value, "-2")


@register.filter
def at(marks: dict[UUID, list[results.Mark]], table: Table) -> list[results.Mark]:
    return marks[table.id]


@register.simple_tag
def whereabouts_of(game: UUID) -> whereabouts.Whereabouts | None:
    return whereabouts.of_games([game]).get(game)
