"""What the forms of leagues and seasons show, so that one is refused if that has changed since."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from uuid import UUID

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from tongist.accounts.models import User
from tongist.core.db.transactions import write_transaction
from tournaments.models import Division, DivisionMember, League, Role, Season, Staff, Tournament
from tournaments.services.base.freshness import Fact, Seen, Stale, digest_of


@contextmanager
def unchanged(league: League, facts: Callable[[], list[Fact]], digest: str) -> Iterator[None]:
    """Do the action inside, once the caller's role has been checked."""
    with write_transaction():
        League.objects.select_for_update(no_key=True).get(id=league.id)
        require_fresh(facts(), digest)
        yield


def require_fresh(facts: list[Fact], digest: str) -> None:
    """The caller holds the league's lock. A fact that `digest` has no part for is not checked."""
    now = digest_of(facts)
    parts = zip(facts, now.split("."), digest.split("."), strict=False) if digest else ()
    if notes := [fact.if_changed for fact, current, then in parts if current != then]:
        raise Stale(None, Seen(digest=now), notes=notes)


def settings(row: League | Season | Division, names: Iterable[str]) -> list[Fact]:
    names = list(names)
    saved = type(row).objects.filter(id=row.id).values(*names).first() or {}
    labels = {field.name: field.verbose_name for field in row._meta.fields}
    return [
        Fact(
            saved.get(name),
            _("The setting “{setting}” is now {value}.").format(
                setting=labels[name], value=_in_words(saved.get(name))
            ),
        )
        for name in names
    ]


def role_of(league: League, username: str) -> list[Fact]:
    staff = Staff.objects.filter(league=league, account__in=User.objects.named(username))
    role = staff.values_list("role", flat=True).first()
    if role is None:
        return [Fact(role, _("{username} now has no role.").format(username=username))]
    news = _("{username} now has the role of {role}.")
    return [Fact(role, news.format(username=username, role=Role(role).label.lower()))]


def members(season: Season) -> list[Fact]:
    rows = DivisionMember.objects.filter(division__season=season).order_by("player_id")
    placed = list(rows.values_list("player_id", "division_id", "taken_out"))
    return [Fact(placed, _("Players have been placed or taken out."))]


def moves(destinations: Iterable[tuple[UUID, UUID]]) -> Fact:
    """Of pairs of a player and the division that they go to."""
    return Fact(sorted(destinations), _("Who goes up and down has changed."))


def carried_over(tournaments: Iterable[Tournament]) -> Fact:
    ids = sorted(tournament.id for tournament in tournaments)
    return Fact(ids, _("Other tournaments would now move to the next season."))


def _in_words(value: object) -> str:
    if isinstance(value, bool):
        return pgettext("a setting's value", "on") if value else pgettext("a setting's value", "off")
    return pgettext("a setting's value", "empty") if value is None else str(value)
