"""An account that is being erased leaves its tournaments and its roles. Its results stay."""

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from tongist.accounts.models import User
from tongist.accounts.services import erasure
from tongist.core.problems import Problem
from tournaments.models import Dispute, Entry, League, Role, Staff, Tournament
from tournaments.services.base import journal
from tournaments.services.disputes import dispute_notices
from tournaments.services.entries import departures
from tournaments.services.entries.entries import entries_of
from tournaments.services.lifecycle import repeating
from tournaments.services.privacy import scrubbing


def obstacles(account: User) -> list[Problem]:
    other_owners = Staff.objects.filter(role=Role.OWNER, account__is_active=True).exclude(account=account)
    alone = account.league_roles.filter(role=Role.OWNER).exclude(league__in=other_owners.values("league"))
    owner = _("{name} is the only owner of {league}. Make someone else an owner of it first.")
    # A partner should not lose their tournament without anyone having chosen that.
    team = _(
        "{name} is in the team {team} in {tournament}. "
        "Withdraw it first, or ask the organiser to bring in a substitute."
    )
    return [
        Problem(409, "last_owner", owner.format(name=account, league=staff.league)) for staff in alone
    ] + [
        Problem(409, "in_a_team", team.format(name=account, team=entry, tournament=entry.tournament))
        for entry in _live_entries(account).exclude(partner=None)
    ]


def leave(actor: User, account: User) -> None:
    refereed = Dispute.objects.filter(referee=account, status=Dispute.Status.OPEN)
    tournaments = Tournament.objects.filter(
        Q(id__in=entries_of(account).filter(tournament__ended_at=None).values("tournament"))
        | Q(id__in=refereed.values("table__tournament"))
    )
    leagues = League.objects.filter(id__in=account.league_roles.values("league"))
    for rows in (leagues, tournaments):
        list(rows.order_by("id").select_for_update(no_key=True))
    for problem in obstacles(account):
        raise problem
    for entry in _live_entries(account):
        departures.withdraw_whatever_the_role(actor, entry)
    for dispute in refereed:
        dispute.referee = None
        dispute.save(update_fields=["referee"])
        dispute_notices.tell_referees(dispute)
    for staff in account.league_roles.all():
        journal.record(actor, staff.league, "role_removed", gettext_noop("Took {} off the staff"), account)
        staff.delete()
    repeating.stop_those_of(account)


def _live_entries(account: User) -> QuerySet[Entry]:
    live = [Entry.Status.ENTERED, Entry.Status.WAITING]
    return entries_of(account).filter(status__in=live, tournament__ended_at=None)


PART = erasure.Part(leave, scrubbing.forget, obstacles)
