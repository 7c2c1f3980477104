"""Makes a repeat's copies, and starts them. Each is made in the commit that moves the repeat on, so once."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import partial
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from games.translation import Phrase, joined, phrase
from tongist.accounts.models import User
from tongist.accounts.services.notices import Notice, emit
from tongist.core.db.transactions import write_transaction
from tongist.core.problems import Invalid, Problem
from tongist.core.retries import backing_off, each_in_turn
from tournaments import access
from tournaments.models import League, Repeat, RepeatCopy, Role, Season, Tournament
from tournaments.services.base import journal, limits, times
from tournaments.services.base.checks import fill
from tournaments.services.base.locking import acting_in_league, locked
from tournaments.services.base.needs import in_room
from tournaments.services.lifecycle import copying, running
from tournaments.services.lifecycle.copying import Source

# Later than this, as after an outage, a start would open tables that nobody is waiting at.
LATEST_START = timedelta(hours=1)
DATED = re.compile(r", \d{1,2} [A-Z][a-z]{2} \d{4}\Z")


def repeat_of(source: Source) -> Repeat | None:
    """Its own, or the one that made it, so that one series is never repeated twice over."""
    if isinstance(source, Season):
        return Repeat.objects.filter(season=source).first()
    made_it = RepeatCopy.objects.filter(tournament=source).values("repeat")
    return Repeat.objects.filter(Q(tournament=source) | Q(id__in=made_it, season=None)).first()


def set_repeat(actor: User, source: Source, next_at: datetime | None = None, **choices: Any) -> Repeat:
    """Sets it going, or changes it. `next_at` is the next copy's first round."""
    with acting_in_league(actor, source.league) as league:
        repeat = repeat_of(source) or Repeat(league=league, **{type(source).__name__.lower(): source})
        if not repeat.is_on:
            limits.REPEATS.require_room(league.repeats.exclude(due_at=None))
        as_planned = repeat.is_on and choices.get("every_days", repeat.every_days) == repeat.every_days
        fill(repeat, choices)
        given = times.start(league, next_at, "next_at")
        if given or not as_planned:
            _plan(repeat, given)
        repeat.organiser, repeat.trouble = actor, ""
        repeat.days_ahead = min(repeat.days_ahead, repeat.every_days)
        _book(repeat)
        template, first = (
            gettext_noop("Set {} to repeat every {} days, next on {}"),
            times.told(league, repeat.next_at),
        )
        journal.record(actor, _scope(repeat), "repeat_set", template, repeat.source, repeat.every_days, first)
    return repeat


def stop(actor: User, source: Source) -> None:
    """The copies that were made stay, and no longer start by themselves."""
    with acting_in_league(actor, source.league):
        if (repeat := repeat_of(source)) and repeat.is_on:
            repeat.due_at, repeat.trouble = None, ""
            repeat.save()
            journal.record(
                actor, _scope(repeat), "repeat_stopped", gettext_noop("Stopped repeating {}"), repeat.source
            )


def stop_those_of(organiser: User) -> None:
    """For an account that is leaving. The caller holds its leagues' locks."""
    for repeat in Repeat.objects.filter(organiser=organiser).exclude(due_at=None):
        _orphan(repeat)


def to_show(league: League) -> QuerySet[Repeat]:
    """Those that are on, or that stopped with nobody having chosen so."""
    return (
        league.repeats.exclude(due_at=None, trouble="").select_related("tournament", "season").order_by("id")
    )


def trouble_of(repeat: Repeat) -> str:
    """In the reader's language. The row has the English, and the journal has the phrase."""
    if repeat.trouble:
        told = repeat.league.journal.filter(action="repeat_failed", subjects__1__1__startswith=repeat.trouble)
        match told.values_list("subjects", flat=True).first():
            case [list(), ["text", str(), {"parts": [trouble, dict()]}]]:
                return str(Phrase.from_stored(trouble))
    return repeat.trouble


def starts_by_itself(tournament: Tournament) -> bool:
    return _to_start().filter(tournament=tournament).exists()


def sweep() -> None:
    now = timezone.now()
    due = Repeat.objects.filter(due_at__lte=now).values_list("id", flat=True)
    ready = _to_start().filter(tournament__first_round_at__lte=now).values_list("tournament", flat=True)
    each_in_turn(
        [
            *(partial(backing_off, _start, id_) for id_ in ready),
            *(partial(backing_off, _make, id_) for id_ in due),
        ]
    )


def _plan(repeat: Repeat, given: datetime | None) -> None:
    league, last = repeat.league, repeat.made_until
    if given and last and given <= last:
        raise Invalid(
            "next_at",
            _("There is a copy for {time}. Give a later time.").format(time=times.told(league, last)),
        )
    first = given or last or copying.first_time(copying.tournaments_in(repeat.source))
    if first is None:
        raise Invalid(
            "next_at",
            _("{source} has no time for its first round. Say when the next begins.").format(
                source=repeat.source
            ),
        )
    repeat.first_at, repeat.passed = first, 0 if given else 1
    if not given:
        _skip_past(repeat)


def _skip_past(repeat: Repeat) -> int:
    before, now = repeat.passed, timezone.now()
    while repeat.next_at <= now:
        repeat.passed += 1
    return repeat.passed - before


def _book(repeat: Repeat) -> None:
    repeat.due_at = repeat.next_at - timedelta(days=repeat.days_ahead)
    repeat.save()


@contextmanager
def _held(repeat_id: str) -> Iterator[Repeat]:
    """A repeat changes only under its league's lock."""
    with write_transaction():
        leagues = League.objects.filter(id__in=Repeat.objects.filter(id=repeat_id).values("league"))
        list(leagues.select_for_update(no_key=True))
        yield Repeat.objects.get(id=repeat_id)


def _make(repeat_id: str) -> None:
    with _held(repeat_id) as repeat:
        if repeat.due_at is None or repeat.due_at > timezone.now():
            return
        if not _may_organise(repeat):
            _orphan(repeat)
            return
        when, trouble = times.told(repeat.league, repeat.next_at), None
        if repeat.next_at <= timezone.now():
            if others := _skip_past(repeat) - 1:
                missed = gettext_noop(
                    "No copy was made for {when}, or the {others} after it: the server was not "
                    "running in time."
                )
            else:
                missed = gettext_noop("No copy was made for {when}: the server was not running in time.")
            trouble = phrase(missed, when=when, others=others)
        else:
            try:
                with transaction.atomic():
                    _copy(repeat)
            except Problem as problem:
                trouble = phrase("No copy was made for {when}. {why}", when=when, why=problem.words)
            repeat.passed += 1
        repeat.trouble = trouble.english if trouble else ""
        _book(repeat)
        if trouble:
            advice = phrase("The next is for {time}.", time=times.told(repeat.league, repeat.next_at))
            subject = phrase("{source}: a copy was not made", source=repeat.source)
            _tell(repeat, _scope(repeat), subject, joined([trouble, advice], " "))


def _copy(repeat: Repeat) -> None:
    source, first = repeat.source, repeat.next_at
    day = first.astimezone(repeat.league.zone)
    name = f"{DATED.sub('', source.name)[:107]}, {day.day} {day:%b %Y}"
    if isinstance(source, Season):
        made = copying.tournaments_in(
            copying.copy_season(repeat.organiser, source, name, repeat.entries, first)
        )
    else:
        made = [copying.copy_tournament(repeat.organiser, source, name, repeat.entries, first)]
    RepeatCopy.objects.bulk_create(RepeatCopy(tournament=one, repeat=repeat, to_start=True) for one in made)
    repeat.made_until = first


def _to_start() -> QuerySet[RepeatCopy]:
    return RepeatCopy.objects.filter(
        to_start=True,
        repeat__start=True,
        repeat__due_at__isnull=False,
        tournament__status=Tournament.Status.OPEN,
        tournament__first_round_at__isnull=False,
    )


def _start(tournament_id: str) -> None:
    due = _to_start().filter(tournament=UUID(tournament_id), tournament__first_round_at__lte=timezone.now())
    if not (copy := due.select_related("repeat__organiser", "tournament__league").first()):
        return
    tournament, repeat = copy.tournament, copy.repeat
    assert tournament.first_round_at is not None
    why: object
    if not _may_organise(repeat):
        why = phrase("Whoever set it to repeat is no longer an organiser.")
    elif timezone.now() - tournament.first_round_at > LATEST_START:
        why = phrase("Its time had passed by over an hour, and its players would not know to come.")
    else:
        try:
            running.start(repeat.organiser, tournament)
            why = ""
        except Problem as problem:
            if problem.code == "check_in_open":  # The last check-ins are still being answered.
                return
            why = problem.words
    with locked(tournament_id) as tournament:
        is_first = RepeatCopy.objects.filter(tournament=tournament, to_start=True).update(to_start=False)
        if is_first and why and tournament.status == Tournament.Status.OPEN:
            text = phrase(
                "{tournament} could not start by itself. {why} Start it yourself, or cancel it.",
                tournament=tournament,
                why=why,
            )
            _tell(repeat, tournament, phrase("{tournament} has not started", tournament=tournament), text)


def _may_organise(repeat: Repeat) -> bool:
    return repeat.organiser.is_active and access.has_role(repeat.organiser, repeat.league_id, Role.ORGANISER)


def _orphan(repeat: Repeat) -> None:
    trouble = phrase("It has stopped, since whoever set it is no longer an organiser.")
    repeat.due_at, repeat.trouble = None, trouble.english
    repeat.save()
    text = joined([trouble, phrase("Any organiser can set it going again.")], " ")
    _tell(repeat, _scope(repeat), phrase("{source} no longer repeats", source=repeat.source), text)


def _tell(repeat: Repeat, scope: League | Tournament, subject: Phrase, text: Phrase) -> None:
    """In the journal, and to the organiser or, if they have gone, to the owners."""
    journal.record(None, scope, "repeat_failed", "{}. {}", subject, text)
    owners = User.objects.filter(league_roles__league=repeat.league_id, league_roles__role=Role.OWNER)
    page = (
        in_room(scope) if isinstance(scope, Tournament) else reverse("admin:season", args=[repeat.season_id])
    )
    readers = [repeat.organiser] if _may_organise(repeat) else owners
    emit(Notice(reader, "repeat", subject, text, f"{settings.PUBLIC_URL}{page}") for reader in readers)


def _scope(repeat: Repeat) -> League | Tournament:
    return repeat.tournament or repeat.league
