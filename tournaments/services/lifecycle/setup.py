"""Creating a tournament and changing its settings."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from games.engine.rules import MIN_PLAYERS
from games.services.creation import rules_for
from games.translation import joined
from tongist.accounts.models import User
from tongist.core.db.transactions import write_transaction
from tongist.core.problems import Invalid
from tournaments import access
from tournaments.log import lines
from tournaments.log.setting_names import setting_phrase
from tournaments.models import Entry, League, Role, Stage, Tournament
from tournaments.models.settings import declared_settings
from tournaments.services.base import journal, limits, log_parts, times
from tournaments.services.base.checks import fill_settings
from tournaments.services.base.locking import acting
from tournaments.services.entries import entries
from tournaments.services.leagues import leagues
from tournaments.services.lifecycle import first_round, restaging
from tournaments.services.lifecycle.stage_settings import read_stages, tie_breaks_for
from tournaments.services.play import draft_upkeep, progress

Stages = Sequence[Mapping[str, Any]]


def create_tournament(
    actor: User, stages: Stages, league: League | None = None, **settings: Any
) -> Tournament:
    with write_transaction():
        if league is None:
            division = settings.get("division")
            league = division.season.league if division else leagues.first_league(actor)
        access.require(actor, league.id, Role.ORGANISER)
        limits.TOURNAMENTS.require_room(league.tournaments.all())
        tournament = Tournament(league=league)
        fill_settings(tournament, {"rules": {}, **settings})
        tournament.save()
        _save_stages(actor, tournament, stages)
        if "tie_breaks" not in settings:
            _follow_format(tournament)
        _check_together(tournament)
        line = lines.TournamentCreated(str(tournament.id), *log_parts.settings(tournament))
        journal.record(
            actor, tournament, "tournament_created", gettext_noop("Created {}"), tournament.name, line=line
        )
    return tournament


def change_tournament(
    actor: User, tournament: Tournament, stages: Stages | None = None, reason: str = "", **settings: Any
) -> Tournament:
    with acting(actor, tournament) as tournament:
        by_default = "tie_breaks" not in settings and tournament.tie_breaks == tie_breaks_for(tournament)
        changed = fill_settings(tournament, settings)
        if tournament.status != Tournament.Status.OPEN:
            fixed = [name for name in changed if declared_settings(Tournament)[name].fixed_at_start]
            if fixed:
                raise Invalid(fixed[0], _("This cannot be changed once the tournament has started."))
        if "first_round_at" in changed:
            first_round.check(tournament)
        tournament.save()
        if stages is not None or "rules" in changed:
            changed += _save_stages(actor, tournament, stages)
        if by_default and tournament.status == Tournament.Status.OPEN:
            changed += _follow_format(tournament)
        _check_together(tournament)
        if changed:
            what = joined(map(setting_phrase, changed))
            line = lines.SettingsChanged(tuple(changed), *log_parts.settings(tournament))
            journal.record(
                actor,
                tournament,
                "settings_changed",
                gettext_noop("Changed the settings: {}"),
                what,
                reason=reason,
                line=line,
            )
        if "first_round_at" in changed:
            first_round.follow_setting(actor, tournament)
        entries.fill_from_waiting_list(tournament)
        if {"stages", "keep_clubs_apart", "apart_rounds", "no_show_limit"}.intersection(changed):
            draft_upkeep.refresh_draft(tournament)
        if {"stages", "first_round_at", "days_between_rounds", "draft_rounds"}.intersection(changed):
            progress.advance_locked(tournament)
    return tournament


def _save_stages(actor: User, tournament: Tournament, given: Stages | None) -> list[str]:
    """With None, the stages stay, and are checked against the rules again."""
    before = list(tournament.stages.values(*declared_settings(Stage)))
    stages = read_stages(tournament, before if given is None else given)
    seats_a_side = 2 if tournament.teams else 1
    largest = max(stage.table_size for stage in stages)
    # Odd numbers and absences can leave a table of any smaller size.
    for seats in range(largest, MIN_PLAYERS * seats_a_side - 1, -seats_a_side):
        rules_for(tournament.rules, seats)
    if tournament.status != Tournament.Status.OPEN:
        restaging.make_way(actor, tournament, stages)
    tournament.stages.filter(number__gt=len(stages)).delete()
    for stage in stages:
        values = {name: getattr(stage, name) for name in declared_settings(Stage)}
        tournament.stages.update_or_create(number=stage.number, defaults=values)
    return [] if before == list(tournament.stages.values(*declared_settings(Stage))) else ["stages"]


def _follow_format(tournament: Tournament) -> list[str]:
    """Gives it the tie-breaks that suit its first stage."""
    changed = fill_settings(tournament, {"tie_breaks": tie_breaks_for(tournament)})
    tournament.save(update_fields=changed)
    return changed


def _check_together(tournament: Tournament) -> None:
    taking_part = tournament.entries.filter(status__in=[Entry.Status.ENTERED, Entry.Status.WAITING])
    if taking_part.filter(partner__isnull=tournament.teams).exists():
        if tournament.teams:
            advice = _("The entries are single players. Withdraw them before you change this.")
        else:
            advice = _("The entries are teams. Withdraw them before you change this.")
        raise Invalid("rules.teams", advice)
    closes, first = tournament.check_in_until, tournament.first_round_at
    checking_in = tournament.check_in and tournament.status == Tournament.Status.OPEN
    if checking_in and closes and first and first < closes:
        raise Invalid("check_in_until", _("Check-in must close by the time of the first round."))
    times.check_schedule(tournament, sum(stage.rounds or 1 for stage in tournament.stages.all()))
