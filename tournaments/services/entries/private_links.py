"""Private links, by which someone with no account acts for one entry of an over-the-board tournament.

A key is not stored. It names an entry and a member of it, and is signed together with who that member is and
how often their link was replaced.
"""

import re
from collections.abc import Collection, Iterable
from datetime import timedelta
from typing import NamedTuple
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop

from tongist.accounts.models import Token, User, digest_of
from tongist.core.problems import Invalid, Problem
from tongist.core.streams.feeds import Subject
from tongist.core.streams.wakeups import wake
from tournaments import access
from tournaments.models import Entry, Role, Tournament
from tournaments.services.base import journal
from tournaments.services.base.locking import acting

PREFIX = "slip_"
KEY = re.compile(PREFIX + r"(?P<entry>[0-9a-f]{32})[01][0-9a-f]{32}")
TOPIC = "private links"
# Long enough to look a result up and dispute it.
AFTER_THE_END = timedelta(weeks=1)

DEAD = gettext_lazy(
    "This private link does not work any more. Ask the organiser for a new one or, with an account, log in."
)


class Link(NamedTuple):
    entry: Entry
    account: User
    key: str | None  # None for someone who has an account of their own

    def holder(self) -> User:
        """The account, marked as having come by this link."""
        self.account.private_link = Subject(TOPIC, _stamps, self.key)
        return self.account


def entries_with_slips(actor: User, tournament: Tournament) -> QuerySet[Entry]:
    """For `links_of`."""
    access.require(actor, tournament.league_id, Role.ORGANISER)
    _require_over_the_board(tournament)
    live = tournament.entries.filter(status__in=[Entry.Status.ENTERED, Entry.Status.WAITING])
    return live.select_related("player", "partner").order_by("name", "number")


def links_of(entries: Iterable[Entry]) -> list[Link]:
    """One for each member. Select `player` and `partner`."""
    seats = [(one, member) for one in entries for member in (one.player, one.partner) if member]
    holders = Token.objects.filter(user__in=[member.id for __, member in seats])
    with_tokens = set(holders.order_by().values_list("user", flat=True))
    return [
        Link(one, member, _key(one, member) if _is_unused(member) and member.id not in with_tokens else None)
        for one, member in seats
    ]


def find(key: str) -> Link | None:
    """None unless the key works now."""
    return _working([key]).get(key)


def tournament_of(key: str) -> UUID | None:
    """The one that a key names, whether or not it works."""
    parts = KEY.fullmatch(key)
    return parts and Entry.objects.filter(id=parts["entry"]).values_list("tournament", flat=True).first()


def replace(actor: User, entry: Entry, player: User | None = None) -> Link:
    """The old one stops working at once."""
    with acting(actor, entry.tournament) as tournament:
        _require_over_the_board(tournament)
        entry.refresh_from_db()
        if player is None and entry.partner is None:
            player = entry.player
        if player is None or player.id not in entry.account_ids:
            raise Invalid("player", _("Say which player of {entry} needs a new link.").format(entry=entry))
        end_link(entry, player)
        (link,) = (link for link in links_of([entry]) if link.account == player)
        if link.key is None:
            raise Problem(
                409,
                "has_account",
                _("{player} has an account, and logs in with that.").format(player=player.name),
            )
        entry.save(update_fields=["player_links", "partner_links"])
        journal.record(
            actor, tournament, "link_replaced", gettext_noop("Replaced the private link of {}"), player
        )
    return link


def end_link(entry: Entry, member: User) -> None:
    """The caller holds the lock, and saves the entry."""
    if member.id == entry.player_id:
        entry.player_links += 1
    else:
        entry.partner_links += 1
    wake(TOPIC)


def _working(keys: Collection[str]) -> dict[str, Link]:
    named = {key: parts["entry"] for key in keys if (parts := KEY.fullmatch(key))}
    current = Q(tournament__ended_at=None) | Q(tournament__ended_at__gt=timezone.now() - AFTER_THE_END)
    # Whoever left before the start may be entered anew, and the old link must not reach that entry.
    left = Q(status=Entry.Status.WITHDRAWN, position=None)
    player, partner = OuterRef("player"), OuterRef("partner")
    theirs = Q(player=player) | Q(player=partner) | Q(partner=player) | Q(partner=partner)
    anew = Entry.objects.filter(~left, theirs, tournament=OuterRef("tournament"))
    rows = Entry.objects.filter(current, id__in=named.values(), tournament__over_the_board=True)
    links = links_of(rows.exclude(left & Q(Exists(anew))).select_related("player", "partner"))
    # By digest, so that the time taken tells nothing of the right key.
    by_digest = {digest_of(link.key): link for link in links if link.key}
    return {key: by_digest[digest_of(key)] for key in named if digest_of(key) in by_digest}


def _stamps(keys: Collection[str]) -> dict[str, bool]:
    return dict.fromkeys(_working(keys), True)


def may_have_one(account: User) -> bool:
    return _is_unused(account) and not account.tokens.exists()


def _is_unused(account: User) -> bool:
    """So a link never speaks for someone who can speak for themselves, and never carries a role."""
    return account.is_active and not (
        account.has_password or account.last_login or account.is_staff or account.is_bot
    )


def _key(entry: Entry, member: User) -> str:
    index, replaced = (0, entry.player_links) if member.id == entry.player_id else (1, entry.partner_links)
    named = f"{entry.id.hex}{index}"
    signed = salted_hmac("tongist.private_link", f"{named}:{member.id}:{replaced}", algorithm="sha256")
    return f"{PREFIX}{named}{signed.hexdigest()[:32]}"


def _require_over_the_board(tournament: Tournament) -> None:
    if not tournament.over_the_board:
        advice = _("Private links are for play over the board. Online, send each player their invitation.")
        raise Problem(409, "played_online", advice)
