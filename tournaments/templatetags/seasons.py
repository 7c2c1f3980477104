"""The cells of a season's results. They are thousands to a page, which a template's loop is too slow for."""

from collections.abc import Iterable

from django import template
from django.utils.formats import get_format
from django.utils.html import escape
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from tournaments.services.leagues.season_tables import Result

register = template.Library()


@register.filter
def result_cells(results: Iterable[Result | None]) -> SafeString:
    point, dropped = get_format("DECIMAL_SEPARATOR"), escape(pgettext("a result", "dropped"))

    def cell(result: Result) -> str:
        points = f"{result.points:.2f}".removesuffix(".00").replace(".", point)
        return f'<s>{points}</s><span class="spoken"> {dropped}</span>' if result.dropped else points

    # Nothing in them is a user's.
    return SafeString("".join(f"<td>{cell(result) if result else '&ndash;'}</td>" for result in results))


@register.filter
def result_cells_with_ranks(results: Iterable[Result | None]) -> SafeString:
    point = get_format("DECIMAL_SEPARATOR")
    counted, dropped = escape(_("{rank} of {field}")), escape(_("dropped, {rank} of {field}"))

    def cell(result: Result) -> str:
        rank = (dropped if result.dropped else counted).format(rank=result.rank, field=result.field)
        points = f"{result.points:.2f}".replace(".", point)
        return f'<span class="quiet">{rank} ·</span> ' + (f"<s>{points}</s>" if result.dropped else points)

    cells = (f'<td class="number">{cell(result) if result else "&ndash;"}</td>' for result in results)
    return SafeString("".join(cells))
