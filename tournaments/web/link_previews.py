"""A few sentences for a shared link, from what its page has read anyway. Times are in the league's zone."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from django.core.paginator import Page
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.translation import listed, number
from tongist.core import wording
from tongist.core.http.link_previews import LinkPreview
from tournaments.models import Entry, League, Rating, Round, Season, Tournament
from tournaments.services.base.reading import Ranked
from tournaments.services.leagues.season_tables import DivisionTable

MOST_NAMED = 3


def of_tournament(
    tournament: Tournament,
    latest: Round | None = None,
    champion: Entry | None = None,
    top: Sequence[Ranked] = (),
) -> LinkPreview | None:
    """`top` is the start of the standings. Only their own tab has it: no other may wait for them."""
    league = tournament.league
    sentences = [_("A tournament of {league}.").format(league=league), *_state(tournament, latest)]
    if champion:
        sentences.append(_("Won by {name}.").format(name=champion.name))
    elif tournament.under_way:
        sentences += _lead(
            [row.entry.name for row in top if row.standing.rank == 1 and row.standing.points > 0]
        )
    return _preview(league, sentences)


def of_season(season: Season, top: tuple[DivisionTable, Page[Any]] | None) -> LinkPreview | None:
    league = season.league
    sentences = [_("A season of {league}.").format(league=league)]
    first: list[str] = []
    if top and top[0].tournaments and top[1].number == 1:
        first = [row.player.name for row in top[1] if row.rank == 1]
    if not season.closed_at:
        return _preview(league, [*sentences, _("The season is under way."), *_lead(first)])
    sentences.append(_ended(season.closed_at, league))
    if 0 < len(first) <= MOST_NAMED:
        sentences.append(_("Won by {name}.").format(name=listed(first)))
    return _preview(league, sentences)


def of_league(league: League, tournaments: Page[Any], ratings: Page[Any]) -> LinkPreview | None:
    count = tournaments.paginator.count
    size = ngettext(
        "A Tongist league with {count} tournament.", "A Tongist league with {count} tournaments.", count
    )
    sentences = [size.format(count=number(count))]
    if live := [one for one in tournaments if one.under_way][:MOST_NAMED]:
        sentences.append(_("Under way: {tournaments}.").format(tournaments=listed(live)))
    if coming := [one for one in tournaments if one.status == Tournament.Status.OPEN][:MOST_NAMED]:
        sentences.append(_("Coming up: {tournaments}.").format(tournaments=listed(coming)))
    if ratings.number == 1 and len(ratings):
        best = _("{name} has the highest rating, {rating}.")
        sentences.append(best.format(name=ratings[0].player.name, rating=round(ratings[0].value)))
    return _preview(league, sentences)


def of_player(results: int, ratings: Iterable[Rating]) -> LinkPreview:
    """From what a visitor may see."""
    played = ngettext(
        "A Tongist player with {count} result.", "A Tongist player with {count} results.", results
    )
    rated = [
        _("Rated {rating} in {league}.").format(rating=round(rating.value), league=rating.league)
        for rating in ratings
    ]
    return LinkPreview(" ".join([played.format(count=number(results)), *rated[:MOST_NAMED]]))


def _preview(league: League, sentences: Iterable[str]) -> LinkPreview | None:
    return LinkPreview(" ".join(sentences), league.logo_path) if league.is_public else None


def _state(tournament: Tournament, latest: Round | None) -> list[str]:
    league, start = tournament.league, tournament.first_round_at
    if tournament.status == Tournament.Status.CANCELLED:
        return [_("It was cancelled.")]
    if tournament.ended_at:
        return [_ended(tournament.ended_at, league)]
    if tournament.status == Tournament.Status.OPEN:
        starts = [_("It starts on {time}.").format(time=wording.when(start, league.zone))] if start else []
        return [
            _("It has not started yet.") if tournament.check_in_has_closed else _("Entries are open."),
            *starts,
        ]
    if tournament.status == Tournament.Status.PAUSED:
        return [_("Play is paused.")]
    if latest is None:
        return [_("It is under way.")]
    state = [_("It is in {round}.").format(round=latest.name)]
    if latest.starts_at:
        state.append(_("The round's start: {time}.").format(time=wording.when(latest.starts_at, league.zone)))
    return state


def _ended(at: datetime, league: League) -> str:
    return _("It ended on {day}.").format(day=wording.day(at.astimezone(league.zone)))


def _lead(names: Sequence[str]) -> list[str]:
    if len(names) == 1:
        return [_("{name} leads.").format(name=names[0])]
    if len(names) > MOST_NAMED:
        return [_("{names} and others share the lead.").format(names=", ".join(names[:MOST_NAMED]))]
    return [_("{names} share the lead.").format(names=listed(names))] if names else []
