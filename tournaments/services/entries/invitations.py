"""Links by which imported players take up their new accounts."""

import secrets
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from django.conf import settings
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http.response import HttpResponseBase
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from tongist.accounts.models import LoginLink, User, digest_of
from tongist.accounts.services import mail_is_set_up
from tongist.accounts.services.notices import Notice, emit
from tongist.core import languages
from tongist.core.db import bulk
from tongist.core.db.transactions import give_way, write_transaction
from tongist.core.http import spreadsheets
from tournaments import access
from tournaments.models import Dispute, Entry, Invitation, Role, Staff, Tournament
from tournaments.services.base import journal, limits
from tournaments.services.base.locking import acting_in_league

MAILED_TOGETHER = 200
LIFETIME = timedelta(weeks=6)
# Erasure finds the league's name by the blank line before it.
# Translators: begin the second paragraph with {league} and a space.
LETTER = gettext_noop(
    "Hello {name},\n\n{league} has added you to {tournament}, and made you an account with the username "
    "{username}.\n\nChoose a password here. The link works once, for {weeks} weeks:\n\n{link}\n\nIf you were "
    "not expecting this, you can ignore it.\n"
)


class Link(NamedTuple):
    name: str
    username: str
    email: str
    link: str
    expires_at: datetime


def inviting(actor: User, tournament: Tournament, accounts: Sequence[User]) -> bulk.Write:
    """To be written with accounts that a roster makes in the same transaction, and for no others."""
    unused = Invitation.objects.filter(tournament__league=tournament.league_id, account__last_login=None)
    limits.INVITATIONS.require_room(unused, len(accounts))
    invitations = [Invitation(account=account, tournament=tournament, nonce=_nonce()) for account in accounts]
    now = _put_off_if_many(invitations)
    create = bulk.creating(Invitation, invitations)

    def write() -> None:
        create()
        _tell_journal(
            actor, tournament, _mail(actor, tournament, now) + sum(one.mail_due for one in invitations)
        )

    return write


def add_addresses(actor: User, tournament: Tournament, addresses: Mapping[UUID, str]) -> None:
    """For accounts in `unclaimed_in`, whose invitations can now be mailed."""
    if not addresses:
        return
    bulk.update(User, ["email"], [(email, account) for account, email in addresses.items()])
    journal.record(
        actor, tournament, "addresses_added", gettext_noop("Added e-mail addresses: {}"), len(addresses)
    )
    invited = Invitation.objects.filter(account__in=list(addresses))
    if mail_is_set_up() and len(addresses) > MAILED_TOGETHER:
        _tell_journal(actor, tournament, invited.update(mail_due=True))
    else:
        _tell_journal(actor, tournament, _mail(actor, tournament, list(invited.select_related("account"))))


def mail_due() -> None:
    while first := Invitation.objects.filter(mail_due=True).select_related("tournament").order_by()[:1]:
        tournament = first[0].tournament
        with write_transaction():
            due = Invitation.objects.filter(mail_due=True, tournament=tournament).select_related("account")
            # Locked, so that no link is made for an account whose owner is choosing a password just now.
            some = list(due.select_for_update(no_key=True)[:MAILED_TOGETHER])
            Invitation.objects.filter(account__in=[one.account_id for one in some]).update(mail_due=False)
            unused = [one for one in some if not one.account.has_password and not one.account.last_login]
            _mail(_inviter(tournament), tournament, [one for one in unused if one.account.is_active])
        give_way()


def _put_off_if_many(invitations: Sequence[Invitation]) -> Sequence[Invitation]:
    """Gives those to mail at once."""
    to_mail = [invitation for invitation in invitations if mail_is_set_up() and invitation.account.email]
    if len(to_mail) <= MAILED_TOGETHER:
        return to_mail
    for invitation in to_mail:
        invitation.mail_due = True
    return []


def _tell_journal(actor: User, tournament: Tournament, mailed: int) -> None:
    if mailed:
        journal.record(actor, tournament, "invited", gettext_noop("Mailed invitations: {}"), mailed)


def _inviter(tournament: Tournament) -> User | None:
    order = tournament.journal.filter(action="invited").select_related("actor").first()
    return order.actor if order else None


def _mail(inviter: User | None, tournament: Tournament, invitations: Sequence[Invitation]) -> int:
    # The others' links are made when they are first exported.
    to_mail = [invitation for invitation in invitations if mail_is_set_up() and invitation.account.email]
    if not to_mail:
        return 0
    usual = inviter.mail_language if inviter else languages.ENGLISH
    links = _open_links(to_mail, mailed=True)
    return emit(
        _letter(one.account, tournament, link, usual) for one, link in zip(to_mail, links, strict=True)
    )


def _letter(account: User, tournament: Tournament, link: Link, language: str) -> Notice:
    """`language` is for a newcomer, who has none of their own yet."""
    about = {"league": tournament.league, "tournament": tournament, "weeks": LIFETIME.days // 7}
    with languages.override(account.language or account.browser_language or language):
        subject = _("Your invitation to {tournament}").format(tournament=tournament)
        return Notice(account, "account", subject, _(LETTER).format(**link._asdict(), **about), secret=True)


def unclaimed_in(league_id: UUID, reader: User | None = None) -> QuerySet[Invitation]:
    """The accounts that this league made, which nobody has used since and no other league has entered.

    A link must not lead to a role that `reader` lacks, or else that the league's organisers lack.
    """
    elsewhere = Entry.objects.exclude(tournament__league=league_id)
    return Invitation.objects.filter(
        ~Exists(elsewhere.filter(Q(player=OuterRef("account")) | Q(partner=OuterRef("account")))),
        Q(account__is_league_staff=False) | _holds_no_more_than(league_id, reader),
        tournament__league=league_id,
        account__password__startswith=UNUSABLE_PASSWORD_PREFIX,
        account__last_login=None,
        account__tokens=None,
        account__is_active=True,
        account__is_organiser=False,
        account__is_superuser=False,
    )


def _holds_no_more_than(league_id: UUID, reader: User | None) -> Q:
    organised = access.leagues_staffed_by(reader, Role.ORGANISER) if reader else [league_id]
    owned = access.leagues_staffed_by(reader, Role.OWNER) if reader else []
    roles = Staff.objects.filter(account=OuterRef("account"))
    named = Dispute.objects.filter(referee=OuterRef("account"))
    higher = roles.exclude(league__in=owned).exclude(~Q(role=Role.OWNER), league__in=organised)
    return Q(
        Exists(roles) | Exists(named),
        ~Exists(higher),
        ~Exists(named.exclude(table__tournament__league__in=organised)),
    )


def awaits_link(account: User) -> Tournament | None:
    """The tournament that invited them, if they have neither a password nor a link to choose one."""
    if (
        account.has_password
        or account.last_login
        or account.login_links.filter(expires_at__gt=timezone.now()).exists()
    ):
        return None
    return Tournament.objects.filter(invitations__account=account).first()


def unclaimed(tournament: Tournament, reader: User | None = None) -> QuerySet[Invitation]:
    entries = tournament.entries.all()
    entered = Q(account__in=entries.values("player")) | Q(account__in=entries.values("partner"))
    invitations = unclaimed_in(tournament.league_id, reader).filter(entered)
    return invitations.select_related("account").order_by("account__username_key")


def export_links(actor: User, tournament: Tournament) -> list[Link]:
    """A link that still works is given again, with its time renewed. One that does not stays dead."""
    with acting_in_league(actor, tournament.league):
        # Locked, so that no link is made for an account whose owner is choosing a password just now.
        invitations = list(unclaimed(tournament, actor).select_for_update(of=["account"], no_key=True))
        live = LoginLink.objects.filter(
            user__invitation__tournament__league=tournament.league_id, expires_at__gt=timezone.now()
        )
        digests = set(live.values_list("digest", flat=True))
        lapsed = [invitation for invitation in invitations if digest_of(_secret(invitation)) not in digests]
        for invitation in lapsed:
            invitation.nonce = _nonce()
        Invitation.objects.bulk_create(
            lapsed, batch_size=500, update_conflicts=True, unique_fields=["account"], update_fields=["nonce"]
        )
        if invitations:
            template = gettext_noop("Exported invitation links: {}")
            journal.record(actor, tournament, "invitations_exported", template, len(invitations))
        return _open_links(invitations)


def download_links(actor: User, tournament: Tournament, kind: str) -> HttpResponseBase:
    zone = tournament.league.zone
    return spreadsheets.download(
        f"{tournament} invitations",
        kind,
        ["Name", "Username", "E-mail", "Link", f"Works until ({zone})"],
        [(*link[:-1], link.expires_at.astimezone(zone)) for link in export_links(actor, tournament)],
    )


def _open_links(invitations: Sequence[Invitation], mailed: bool = False) -> list[Link]:
    expires_at = timezone.now() + LIFETIME
    page = f"{settings.PUBLIC_URL.rstrip('/')}{reverse('accounts:welcome')}"
    keys = [(invitation.account, _secret(invitation)) for invitation in invitations]
    LoginLink.objects.bulk_create(
        [
            LoginLink(
                user_id=account.id,
                digest=digest_of(key),
                expires_at=expires_at,
                address=account.email if mailed else "",
            )
            for account, key in keys
        ],
        batch_size=500,
        update_conflicts=True,
        unique_fields=["digest"],
        update_fields=["expires_at", "address"] if mailed else ["expires_at"],
    )
    return [Link(user.name, user.username, user.email, f"{page}?key={key}", expires_at) for user, key in keys]


def _nonce() -> str:
    return secrets.token_hex(16)


def _secret(invitation: Invitation) -> str:
    return salted_hmac("tongist.invitation", invitation.nonce, algorithm="sha256").hexdigest()
