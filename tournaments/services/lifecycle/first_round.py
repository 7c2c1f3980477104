"""Carries a new First round setting over to a first round that has been seated."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from tongist.accounts.models import User
from tongist.core.problems import Invalid
from tournaments.models import Round, Tournament
from tournaments.services.base import journal, times
from tournaments.services.play import progress, seating, start_times


def check(tournament: Tournament) -> None:
    """For a changed setting that has not been saved. A time just gone by becomes now."""
    if (first := _first(tournament)) is None or tournament.first_round_at is None:
        return
    if _can_move(tournament, first):
        tournament.first_round_at = times.start(
            tournament.league, tournament.first_round_at, "first_round_at"
        )
    elif tournament.days_between_rounds is None:
        raise Invalid("first_round_at", _("The first round has opened. Reschedule a table or a later round."))


def follow_setting(actor: User, tournament: Tournament) -> None:
    """The caller holds the lock."""
    first = _first(tournament)
    if first and _can_move(tournament, first):
        start_times.move_round(tournament, first, tournament.first_round_at, start_times.Why(actor))
        when = times.told(tournament.league, first.starts_at)
        journal.record(
            actor, tournament, "rescheduled", gettext_noop("Moved round {} to {}"), first.number, when
        )
        progress.advance_locked(tournament)


def effect_in_words(tournament: Tournament) -> str:
    """What changing the setting would do now."""
    if (first := _first(tournament)) is None:
        return ""
    if _can_move(tournament, first):
        return _("A new time moves the first round's tables, but for any with a time of their own.")
    return _(
        "The first round has opened. Rounds that are not seated yet count their days from this time. A "
        "round that is seated keeps its time until you reschedule it."
    )


def _first(tournament: Tournament) -> Round | None:
    if tournament.status == Tournament.Status.OPEN:
        return None
    return Round.objects.filter(stage__tournament=tournament).with_stage().first()


def _can_move(tournament: Tournament, first: Round) -> bool:
    return tournament.under_way and seating.is_unopened(first)
