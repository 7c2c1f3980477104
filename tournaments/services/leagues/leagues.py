"""Leagues and their staff."""

from typing import Any

from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from games import topics
from games.translation import Phrase, joined, phrase
from tongist.accounts import names
from tongist.accounts.models import User
from tongist.accounts.services import hold_unerased, set_league_staff
from tongist.core import zones
from tongist.core.db.transactions import write_transaction
from tongist.core.problems import Invalid, Problem
from tongist.core.streams.wakeups import wake
from tournaments import access
from tournaments.models import Dispute, DivisionMember, Entry, Invitation, League, Role, Staff
from tournaments.services.base import journal, limits
from tournaments.services.base.checks import fill
from tournaments.services.base.locking import acting_in_league
from tournaments.services.leagues import colours, ratings, zone_change
from tournaments.services.leagues.zone_change import Keep

MOST_FOUND = 20
CHANGES = {
    "name": gettext_noop("name to {value}"),
    "time_zone": gettext_noop("time zone to {value}"),
    "is_public": gettext_noop("is public to {value}"),
    "rates_house_bots": gettext_noop("rates house bots to {value}"),
    "rates_over_the_board": gettext_noop("rates over the board to {value}"),
    "colour": gettext_noop("colour to {value}"),
}


def may_found_league(user: User) -> bool:
    return user.is_organiser or user.is_superuser


def create_league(actor: User, **values: Any) -> League:
    if not may_found_league(actor):
        raise Problem(403, "forbidden", _("Only an organiser may do that."))
    league = League()
    _fill(league, values)
    with write_transaction():
        limits.LEAGUES.require_room(Staff.objects.filter(account=actor, role=Role.OWNER))
        league.save()
        Staff.objects.create(league=league, account=actor, role=Role.OWNER)
        refresh_admin_access(actor)
        journal.record(actor, league, "league_created", gettext_noop("Created the league"))
    return league


def first_league(actor: User) -> League:
    """Where a tournament goes when no league is named. An organiser with none gets one."""
    with write_transaction():
        User.objects.select_for_update(no_key=True).get(id=actor.id)
        found = access.leagues_staffed_by(actor, Role.ORGANISER).first()
        return found or create_league(actor, name=f"{actor.username}'s league")


def change_league(actor: User, league: League, keep: str = Keep.MOMENT, **values: Any) -> League:
    """`keep` says what a new time zone does to the times that are set."""
    with acting_in_league(actor, league, Role.OWNER) as league:
        old_zone = league.zone
        if changed := _fill(league, values):
            league.save()
            changes = joined(
                phrase(CHANGES[name], value=_in_words(getattr(league, name))) for name in changed
            )
            journal.record(actor, league, "league_changed", gettext_noop("Changed the league: {}"), changes)
            if "time_zone" in changed:
                zone_change.apply(actor, league, old_zone, Keep(keep))
            _recheck_watchers(league)
            if "rates_house_bots" in changed or "rates_over_the_board" in changed:
                ratings.rebuild(actor, league)
    return league


def find_people(actor: User, league: League, text: str) -> list[User]:
    """For a role: by part of a name among those whom `actor` can see already, or by a whole username.

    Addresses are never searched, or a search would tell whose they are.
    """
    access.require(actor, league.id, Role.OWNER)
    text = text.strip()
    if not text or not text.isprintable():
        return []
    visible = access.visible_leagues(actor)
    entries = Entry.objects.filter(tournament__league__in=visible)
    known = (
        Q(id__in=entries.values("player"))
        | Q(id__in=entries.values("partner"))
        | Q(id__in=DivisionMember.objects.filter(division__season__league__in=visible).values("player"))
        | Q(id__in=Staff.objects.filter(league__in=access.leagues_staffed_by(actor)).values("account"))
    )
    key = names.username_key(text)
    alike = Q(username_key__contains=key) | Q(display_name__icontains=text)
    exact = Q(username_key=key)
    people = User.objects.filter(known & alike | exact, is_active=True, is_house_bot=False)
    return list(people.alias(exact=exact).order_by("-exact", "username_key")[:MOST_FOUND])


def set_role(actor: User, league: League, account: User, role: str) -> Staff:
    if role not in Role.values:
        raise Invalid("role", _("Give one of {choices}.").format(choices=", ".join(Role.values)))
    with acting_in_league(actor, league, Role.OWNER):
        hold_unerased([account])
        if not league.staff.filter(account=account).exists():
            limits.STAFF.require_room(league.staff.all())
        staff, __ = Staff.objects.update_or_create(league=league, account=account, defaults={"role": role})
        _require_an_owner(league)
        revoke_invitation(account, unless_from=None if role == Role.OWNER else league)
        refresh_admin_access(account)
        journal.record(
            actor,
            league,
            "role_set",
            gettext_noop("Gave {} the role of {}"),
            account,
            Role(role).in_a_sentence,
        )
    return staff


def remove_staff(actor: User, staff: Staff) -> None:
    with acting_in_league(actor, staff.league, Role.OWNER) as league:
        Staff.objects.filter(id=staff.id).delete()
        _require_an_owner(league)
        refresh_admin_access(staff.account)
        journal.record(actor, league, "role_removed", gettext_noop("Took {} off the staff"), staff.account)
        _recheck_watchers(league)


def revoke_invitation(account: User, unless_from: League | None) -> None:
    """The organisers who exported an account's link must not gain, through it, a role that they lack."""
    if Invitation.objects.filter(account=account).exclude(tournament__league=unless_from).exists():
        account.login_links.all().delete()


def refresh_admin_access(account: User) -> None:
    """A named referee keeps it after the ruling, to look back at that one dispute."""
    has_a_part = (
        Staff.objects.filter(account=account).exists() or Dispute.objects.filter(referee=account).exists()
    )
    set_league_staff(account, has_a_part)


def _require_an_owner(league: League) -> None:
    if not league.staff.filter(role=Role.OWNER).exists():
        raise Problem(409, "last_owner", _("A league needs an owner. Make someone else one first."))


def _fill(league: League, values: dict[str, Any]) -> list[str]:
    if "time_zone" in values:
        values["time_zone"] = zones.checked_name(values["time_zone"])
    if "colour" in values:
        values["colour"] = colours.read(values["colour"] or "")
    return fill(league, values)


def _in_words(value: str | bool) -> str | Phrase:
    if isinstance(value, bool):
        return phrase("True") if value else phrase("False")
    return value or phrase("the usual one")


def _recheck_watchers(league: League) -> None:
    """Closes the streams of those who may no longer see the league."""
    wake(*map(topics.audience, league.tournaments.values_list("id", flat=True)))
