"""A tournament's settings, in words for its players."""

from collections.abc import Iterator
from decimal import Decimal

from django.utils.formats import localize
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from games.engine.power_cards import title_of
from games.engine.rules import Rules
from games.forms import DEFAULT_OPTIONS
from games.presentation.options import OPTION_TEXTS
from tournaments.formats.points import FOR_AWAY
from tournaments.formats.registry import format_of
from tournaments.formats.tie_breaks import TIE_BREAKS
from tournaments.models import Round, Stage, Tournament
from tournaments.services.base import times
from tournaments.services.play import time_notices


def tie_breaks_of(tournament: Tournament) -> list[tuple[str, str]]:
    return [(_(TIE_BREAKS[name].label), _(TIE_BREAKS[name].meaning)) for name in tournament.tie_breaks]


def settings_in_words(tournament: Tournament) -> dict[str, list[str]]:
    points = ", ".join(tournament.place_points)
    return {
        _("Format"): [" ".join(_stage(stage)) for stage in tournament.stages.all()],
        pgettext("the act", "Entry"): list(_entry(tournament)),
        _("Schedule"): list(_schedule(tournament)),
        **({_("Absences"): absences} if (absences := list(_absences(tournament))) else {}),
        _("Each game"): list(_game(tournament)),
        _("Points"): [_("From first place to last at a full table: {points}.").format(points=points)]
        + [_("In a round robin, the results of anyone who plays less than half are dropped.")]
        * tournament.drop_under_half,
        _("Tie-breaks"): [f"{name}: {meaning}" for name, meaning in tie_breaks_of(tournament)]
        or [_("None.")],
    }


def away_rule(tournament: Tournament) -> str:
    if not tournament.away_limit:
        return _("The organiser allows no rounds away.")
    points = float(FOR_AWAY[tournament.away_points](tuple(tournament.place_points)))
    most = tournament.away_limit
    allowed = ngettext(
        "You may say beforehand that you will miss up to {count} round.",
        "You may say beforehand that you will miss up to {count} rounds.",
        most,
    ).format(count=most)
    if not points:
        return " ".join([allowed, _("You are not seated, and each earns nothing.")])
    # gettext counts only whole things. A fraction takes the plural.
    earns = ngettext(
        "You are not seated, and each earns {points} point.",
        "You are not seated, and each earns {points} points.",
        int(points) if points.is_integer() else 2,
    )
    return " ".join([allowed, earns.format(points=localize(Decimal(f"{round(points, 2):g}")))])


def _absences(tournament: Tournament) -> Iterator[str]:
    if all(format_of(stage).is_bracket for stage in tournament.stages.all()):
        return
    if tournament.away_limit:
        yield away_rule(tournament)
    if limit := tournament.no_show_limit:
        yield _(
            "Whoever does not come to {limit} tables is withdrawn, with a warning before the last."
        ).format(limit=limit)


def _duration(seconds: int) -> str:
    if seconds % 86400 == 0:
        words = ngettext("{count} day", "{count} days", count := seconds // 86400)
    elif seconds % 3600 == 0:
        words = ngettext("{count} hour", "{count} hours", count := seconds // 3600)
    elif seconds % 60 == 0:
        words = ngettext("{count} minute", "{count} minutes", count := seconds // 60)
    else:
        words = ngettext("{count} second", "{count} seconds", count := seconds)
    return words.format(count=count)


def _stage(stage: Stage) -> Iterator[str]:
    facts = [
        _("{format} at tables of {size}").format(format=stage.get_format_display(), size=stage.table_size)
    ]
    if stage.rounds:
        facts.append(
            ngettext("over {count} round", "over {count} rounds", stage.rounds).format(count=stage.rounds)
        )
    if stage.groups > 1:
        facts.append(
            ngettext("in {count} group", "in {count} groups", stage.groups).format(count=stage.groups)
        )
    yield ", ".join(facts) + "."
    if stage.games_per_table > 1:
        yield _("Each table plays {games_per_table} games.").format(games_per_table=stage.games_per_table)
    if stage.advance_per_table:
        yield _("From each table, {advance_per_table} will go on.").format(
            advance_per_table=stage.advance_per_table
        )
    if stage.third_place:
        yield _("There is a table for third place.")
    if stage.advance:
        yield _("The best {advance} go on to the next stage.").format(advance=stage.advance)


def _entry(tournament: Tournament) -> Iterator[str]:
    yield _("Players enter themselves.") if tournament.self_entry else _("Entry is through the organiser.")
    if tournament.teams:
        yield _("Entries are teams of two.")
    if tournament.keep_clubs_apart:
        yield ngettext(
            "Club-mates are kept apart for {count} round, where possible.",
            "Club-mates are kept apart for {count} rounds, where possible.",
            tournament.apart_rounds,
        ).format(count=tournament.apart_rounds)
    if tournament.capacity:
        yield _("There are {capacity} places, and then a waiting list.").format(capacity=tournament.capacity)
    if tournament.check_in:
        if until := tournament.check_in_until:
            time = times.on_page(tournament.league, until)
            yield _("Check in before {time}, or you are left out.").format(time=time)
        else:
            yield _("Check in before the start, or you are left out.")


def _schedule(tournament: Tournament) -> Iterator[str]:
    # Once it is published, the round has the last word: it may have been rescheduled.
    published = Round.objects.filter(stage__tournament=tournament, published=True)
    first, *__ = *published.values_list("starts_at", flat=True)[:1], tournament.first_round_at
    if first:
        yield _("The first round is on {time}.").format(time=times.on_page(tournament.league, first))
    ahead = list(dict.fromkeys(_ahead(tournament)))
    if days := tournament.days_between_rounds:
        start = times.on_page(tournament.league, tournament.first_round_at)
        if first == tournament.first_round_at:
            apart = ngettext("Rounds are {count} day apart.", "Rounds are {count} days apart.", days)
        else:
            apart = ngettext(
                "Rounds are {count} day apart, counting from {time}.",
                "Rounds are {count} days apart, counting from {time}.",
                days,
            )
        yield apart.format(count=days, time=start)
    elif not ahead:
        yield _("Each round follows when the last has ended.")
    yield from ahead
    if tournament.times_are_agreed:
        yield _("Each table's players agree on a time before the next round begins.")
        yield time_notices.rule_in_words(tournament)
    if window := tournament.dispute_window_seconds:
        yield _("Between rounds there is a wait of at least {duration} for disputes.").format(
            duration=_duration(window)
        )
    if tournament.over_the_board:
        yield _("It is played in person, with real cards.")
        if tournament.self_report:
            yield _("One side reports its table's scores, and another confirms or contests them.")
        if tournament.self_report and tournament.unconfirmed_stands:
            yield _("A report that nobody answers within {duration} stands.").format(
                duration=_duration(tournament.confirm_seconds)
            )
    else:
        yield _("Sit down within {duration} of your table opening, or you forfeit.").format(
            duration=_duration(tournament.start_seconds)
        )


def _ahead(tournament: Tournament) -> Iterator[str]:
    stages = list(tournament.stages.all())
    if tournament.draft_rounds or not any(map(tournament.seats_ahead_in, stages)):
        return
    for stage in stages:
        if tournament.overlaps_rounds_in(stage):
            yield _("In a round robin a late table holds up no other, so rounds may overlap.")
        elif tournament.seats_ahead_in(stage):
            yield _("In a bracket, a table is seated as soon as those that lead to it have finished.")
        else:
            yield _("A Swiss round is seated when the last has ended.")


def _game(tournament: Tournament) -> Iterator[str]:
    options = tournament.rules
    rules = Rules(**options)
    points = ngettext("{count} point", "{count} points", rules.target_score).format(count=rules.target_score)
    if rules.max_rounds:
        yield ngettext(
            "A game is played to {points}, or for {count} round.",
            "A game is played to {points}, or for {count} rounds.",
            rules.max_rounds,
        ).format(points=points, count=rules.max_rounds)
    else:
        yield _("A game is played to {points}.").format(points=points)
    if rules.turn_seconds and not tournament.over_the_board:
        yield _("A turn may take {duration}.").format(duration=_duration(rules.turn_seconds))
    if rules.power_cards:
        cards = ", ".join(map(title_of, rules.power_cards))
        yield _("Power cards: {cards}.").format(cards=cards)
    for name in ("decks", "jokers", "tokens", "max_timeouts", "tongist_bonus"):
        if options.get(name, DEFAULT_OPTIONS[name]) != DEFAULT_OPTIONS[name]:
            yield ": ".join([_(OPTION_TEXTS[name].label), f"{options[name]}."])
    if rules.swap_discard != DEFAULT_OPTIONS["swap_discard"]:
        yield (
            _("Swapped cards go to the top of the draw pile.")
            if rules.swap_discard == "top"
            else _("Swapped cards go to the bottom of the draw pile.")
        )
