"""Once a day, tells each of the staff what needs them, in all their tournaments."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from functools import partial
from uuid import UUID

from django.conf import settings
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games import translation
from tongist.accounts.models import User
from tongist.accounts.services.notices import Notice, can_notify, emit
from tongist.core import languages
from tongist.core.db.transactions import write_transaction
from tongist.core.retries import each_in_turn
from tournaments.models import Dispute, Role, Staff, Tournament
from tournaments.services.base.needs import Need
from tournaments.services.reports import attention

HOUR = 8
# Someone who changes their zone, or a server that was down all day, makes no two mails in a row.
SHORTEST_GAP = timedelta(hours=8)
MOST_TOURNAMENTS = 20

Known = dict[tuple[UUID, str], list[Need]]  # by tournament and language


def sweep() -> None:
    """Each account is looked at once a day, so what comes up at noon waits for the next morning."""
    if not can_notify():
        return
    now = timezone.now()
    lately = Staff.objects.filter(looked_at__gt=now - SHORTEST_GAP).values("account")
    staff = Staff.objects.filter(role__in=Role.REFEREE.and_above, account__mail_attention=True)
    roles: dict[User, list[Staff]] = defaultdict(list)
    rows = staff.exclude(account__email="").exclude(account__in=lately).select_related("account", "league")
    for role in rows.order_by("league__created_at"):
        roles[role.account].append(role)
    known: Known = {}
    each_in_turn(partial(_tell, account, theirs, now, known) for account, theirs in roles.items())


def _tell(account: User, roles: Sequence[Staff], now: datetime, known: Known) -> None:
    local = now.astimezone(account.zone or roles[0].league.zone)
    morning = local.replace(hour=HOUR, minute=0, second=0, microsecond=0)
    if local < morning or any(role.looked_at and role.looked_at >= morning for role in roles):
        return
    with languages.override(account.mail_language):
        found = list(_needs_for(roles, known))
        subject, body = _subject(found), _in_words(found)
    with write_transaction():
        Staff.objects.filter(account=account).update(looked_at=now)
        if found:
            link, key = settings.PUBLIC_URL + reverse("admin:index"), f"attention:{local:%F}"
            emit([Notice(account, "attention", subject, body, link, key, now + timedelta(days=1))])


def _needs_for(roles: Sequence[Staff], known: Known) -> Iterator[tuple[Tournament, list[Need]]]:
    role_in = {role.league_id: role.role for role in roles}
    disputed = Dispute.objects.filter(status=Dispute.Status.OPEN).values("table__tournament")
    current = Tournament.objects.filter(Q(ended_at=None) | Q(id__in=disputed), league__in=role_in)
    for tournament in current.select_related("league"):
        if (key := (tournament.id, languages.current())) not in known:
            known[key] = attention.needs_of(tournament)
        role = role_in[tournament.league_id]
        if theirs := [need for need in known[key] if role in need.role.and_above]:
            yield tournament, theirs


def _subject(found: Sequence[tuple[Tournament, list[Need]]]) -> str:
    if len(found) == 1:
        return _("{tournament} needs you").format(tournament=found[0][0])
    return ngettext("{count} tournament needs you", "{count} tournaments need you", len(found)).format(
        count=len(found)
    )


def _in_words(found: Sequence[tuple[Tournament, list[Need]]]) -> str:
    parts = [
        f"{tournament} ({tournament.league})\n\n"
        + "\n".join(f"- {need.text}\n  {need.button}: {settings.PUBLIC_URL}{need.url}" for need in needs)
        for tournament, needs in found[:MOST_TOURNAMENTS]
    ]
    if more := len(found[MOST_TOURNAMENTS:]):
        parts.append(_("Other tournaments that need you: {more}.").format(more=translation.number(more)))
    return "\n\n".join([*parts, _("All your tournaments:")])
