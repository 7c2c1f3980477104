"""How a tournament stands, in a sentence, and the one thing to do next."""

from typing import NamedTuple

from django.db.models import Count, Q
from django.urls import reverse
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from games.translation import number
from tongist.core.problems import Problem
from tournaments.admin.kit.pages import room_url
from tournaments.models import Role, Round, Table, Tournament
from tournaments.services.base import kept_standings, reading, steps, times
from tournaments.services.base.needs import Need
from tournaments.services.disputes import dispute_reading
from tournaments.services.lifecycle import ending, repeating, running
from tournaments.services.play import pausing, progress, seating

Status = Tournament.Status


class Step(NamedTuple):
    text: str
    button: str = ""
    url: str = ""
    role: Role = Role.ORGANISER


def next_step(tournament: Tournament, round_: Round | None) -> Step:
    if tournament.cancelling and not tournament.ended_at:
        return Step(
            _("It is being cancelled. Tables still to stop: {count}.").format(
                count=number(ending.tables_to_stop(tournament).count())
            )
        )
    if tournament.status == Status.OPEN:
        step = _before_the_start(tournament)
        if repeating.starts_by_itself(tournament):
            when = times.in_words(tournament.league, tournament.first_round_at)
            return step._replace(text=f"{step.text} " + _("It starts by itself on {time}.").format(time=when))
        return step
    if tournament.status == Status.CANCELLED:
        return Step(_("This tournament was cancelled. The journal says why."))
    if tournament.status == Status.FINISHED:
        return _for_disputes(tournament) or _after_the_end(tournament)
    if tournament.status == Status.PAUSED:
        left = pausing.behind(tournament).count()
        text = (
            _("It is being paused. Games still to stop: {count}.").format(count=number(left))
            if left
            else _("All games and clocks are stopped.")
        )
        return Step(text, _("Resume"), room_url(tournament, "resume"))
    assert round_ is not None  # The start seats one.
    step = _in_round(tournament, round_)
    # A dispute that holds no table does not hide a draft to publish.
    if step.button and not tournament.tables.filter(held=True).exists():
        return step
    return _for_disputes(tournament) or step


def beside(step: Step, needs: list[Need]) -> Step:
    """Without the words or the button that one of `needs` has already."""
    if any(need.kind == "draft" and need.url == step.url for need in needs):
        return Step("")
    return Step(step.text) if any(need.url == step.url for need in needs) else step


def _for_disputes(tournament: Tournament) -> Step | None:
    waiting = list(dispute_reading.open_in(tournament))
    if not waiting:
        return None
    count = len(waiting)
    text = ngettext(
        "{count} dispute waits for a ruling.", "{count} disputes wait for a ruling.", count
    ).format(count=count)
    if holding := dispute_reading.holding(tournament):
        count = len(holding)
        text += " " + ngettext(
            "{count} table is held until then.", "{count} tables are held until then.", count
        ).format(count=count)
        waiting = next(iter(holding.values()))
    return Step(text, _("See the dispute"), reverse("admin:dispute", args=[waiting[0].id]), Role.AUDITOR)


def _before_the_start(tournament: Tournament) -> Step:
    entered = reading.taking_part(tournament)
    count = entered.count()
    if count < 2:
        text = _("First, the players. Import a spreadsheet, or paste their names.")
        return Step(text, _("Import players"), room_url(tournament, "import"))
    try:
        running.preview_of(tournament)
    except Problem as problem:
        return Step(problem.detail, _("Change the settings"), room_url(tournament, "settings"))
    text = ngettext("{count} entry is in.", "{count} entries are in.", count).format(count=count)
    if tournament.check_in:
        present = entered.filter(checked_in=True).count()
        text = _("{present} of {count} entries have checked in.").format(present=present, count=count)
        if present < 2:
            return Step(text, _("Check players in"), room_url(tournament, "entries"), Role.REFEREE)
    return Step(
        f"{text} " + _("Start when everyone is here."),
        pgettext("staff action", "Start"),
        room_url(tournament, "start"),
    )


def _in_round(tournament: Tournament, round_: Round) -> Step:
    if not round_.published:
        url = reverse("admin:round_publish", args=[tournament.id, round_.id])
        text = _("{round} is a draft, which only staff can see.").format(round=round_.name)
        return Step(capfirst(text), _("Publish {round}").format(round=round_.name), url)
    tables = tournament.tables if tournament.independent_tables else round_.tables
    unfinished = tables.filter(status__in=seating.UNFINISHED)
    playing = unfinished.filter(status=Table.Status.PLAYING).first()
    count, earlier, to_open, to_resume = unfinished.aggregate(
        all=Count("id"),
        earlier=Count("id", filter=~Q(round=round_)),
        to_open=Count("id", filter=Q(id__in=progress.tables_to_open(tournament).values("id"))),
        to_resume=Count("id", filter=Q(id__in=pausing.behind(tournament).values("table"))),
    ).values()
    if not count:
        return Step(_("Every table has finished. What follows is being worked out."))
    if to_resume:
        return Step(_("It is being resumed. Games still paused: {count}.").format(count=number(to_resume)))
    if to_open and count > steps.TABLES:
        return Step(
            _("The tables are being opened: {opened} of {count} so far.").format(
                opened=number(count - to_open), count=number(count)
            )
        )
    text = _tables_to_go(round_, count, earlier)
    if playing and tournament.over_the_board:
        if tournament.self_report:
            return Step(f"{text} " + _("The players report their own results."))
        url = reverse("admin:table_result", args=[tournament.id, playing.id])
        return Step(text, _("Type the next result"), url, Role.REFEREE)
    if not playing and tournament.times_are_agreed:
        return Step(f"{text} " + _("The players agree on their own times."))
    if not playing and (first := unfinished.filter(paused=False).order_by("starts_at").first()):
        when = times.in_words(tournament.league, first.starts_at)
        return Step(f"{text} " + _("The next opens: {time}.").format(time=when))
    if unfinished.filter(paused=True).exists():
        holds = _("A paused table holds the round up until you resume it.")
        if tournament.seats_ahead_in(round_.stage):
            holds = _("A paused table holds the end of the stage up until you resume it.")
        return Step(f"{text} {holds}")
    return Step(f"{text} " + _("The games report their own results."))


def _tables_to_go(round_: Round, count: int, earlier: int) -> str:
    words = ngettext(
        "{format}, round {round}: {count} table to go.",
        "{format}, round {round}: {count} tables to go.",
        count,
    )
    if earlier:
        words = ngettext(
            "{format}, round {round}: {count} table to go, {earlier} of them in earlier rounds.",
            "{format}, round {round}: {count} tables to go, {earlier} of them in earlier rounds.",
            count,
        )
    return words.format(
        format=round_.stage.get_format_display(), round=round_.number, count=count, earlier=earlier
    )


def _after_the_end(tournament: Tournament) -> Step:
    champion = kept_standings.champion_of(tournament)
    text = (
        _("The champion is {champion}.").format(champion=champion)
        if champion
        else _("It ended with no champion: nobody came to win it.")
    )
    if division := tournament.division:
        return Step(
            text, _("See the season"), reverse("admin:season", args=[division.season_id]), Role.AUDITOR
        )
    url = reverse("admin:tournament_export", args=[tournament.id, "standings", "xlsx"])
    return Step(text, _("Export the standings"), url, Role.AUDITOR)
