"""Entering and checking in at the door, with an account or with only a name."""

from collections import defaultdict
from collections.abc import Sequence

from django.conf import settings
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tongist.accounts.models import User
from tongist.accounts.names import username_key
from tongist.accounts.services.accounts import draft_account, save_account
from tongist.core.problems import Invalid, Problem
from tournaments import access
from tournaments.models import Entry, Tournament
from tournaments.roster.cells import clean
from tournaments.roster.names import Usernames, name_key
from tournaments.services.base.locking import locked
from tournaments.services.entries import entries, invitations, private_links

FIELDS = ("name", "partner")
NAME_TAKEN = gettext_lazy(
    "This league has a player named {name}. For someone else, add a surname or an initial. Otherwise log "
    "in or, with no account, say at the poster's code that you have played here before, or ask the "
    "organiser."
)


def door_code(tournament: Tournament) -> str:
    """On the organisers' poster. Until the start it admits whoever has it, even in a private league."""
    return salted_hmac("tongist.door", str(tournament.id), algorithm="sha256").hexdigest()[:20]


def is_door_code(tournament: Tournament, code: object) -> bool:
    return isinstance(code, str) and code.isascii() and constant_time_compare(code, door_code(tournament))


def takes_names(tournament: Tournament, code: str) -> bool:
    """Whether someone may enter with no account."""
    open_to_all = settings.SIGNUP_OPEN and tournament.league.is_public
    return tournament.over_the_board and (open_to_all or is_door_code(tournament, code))


def arrive(player: User, tournament: Tournament, newcomer: entries.Newcomer | None = None) -> Entry:
    """Enters them unless they are in already, and checks them in."""
    with locked(tournament.id) as tournament:
        entry = entries.holders_of_accounts(tournament, [player.id]).get(player.id)
        if entry is None:
            (entry,) = entries.enter(player, tournament, [newcomer or entries.Newcomer(player)])
        return entries.check_in(player, entry) if tournament.check_in else entry


def walk_in(
    tournament: Tournament, name: str, partner: str = "", code: str = "", returning: bool = False
) -> private_links.Link:
    """As `arrive`. A newcomer gets an account as from a roster, which they may take up later."""
    if not takes_names(tournament, code):
        raise Problem(403, "forbidden", _("You need an account to enter here. Log in, or ask the organiser."))
    names = [clean(one) for one in ([name, partner] if partner or tournament.teams else [name])]
    # A name proves nothing, so it is taken for a known player's only from someone who stands at the door.
    known = _known(tournament, names, returning and is_door_code(tournament, code))
    with locked(tournament.id) as tournament:
        accounts = [found or _account_for(one) for one, found in zip(names, known, strict=True)]
        new = [account for account in accounts if account not in known]
        invitations.inviting(accounts[0], tournament, new)()
        newcomer = entries.Newcomer(accounts[0], next(iter(accounts[1:]), None))
        # Never `arrive` alone, which would hand over an entry that is in already.
        entries.enter(accounts[0], tournament, [newcomer])
        entry = arrive(accounts[0], tournament)
    return private_links.links_of([entry])[0]


def _known(tournament: Tournament, names: Sequence[str], returning: bool) -> list[User | None]:
    """For each name, the league's player with no account whom it means, or None for a newcomer."""
    players = access.players_of(tournament.league).order_by().values_list("id", "display_name", "username")
    namesakes = defaultdict(list)
    for id_, display_name, username in players:
        namesakes[name_key(display_name or username)].append(id_)
    found: list[User | None] = []
    for field, name in zip(FIELDS, names, strict=False):
        if not name or (found and name_key(name) == name_key(names[0])):
            raise Invalid(field, _("Give a name of their own."))
        same = list(User.objects.filter(id__in=namesakes[name_key(name)]))
        if same and (not returning or same[1:] or not private_links.may_have_one(same[0])):
            raise Invalid(field, NAME_TAKEN.format(name=name))
        if same and entries.holders_of_accounts(tournament, [same[0].id]):
            raise Invalid(
                field,
                _("{name} is entered already. Ask the organiser for the private slip.").format(name=name),
            )
        found.append(same[0] if same else None)
    return found


def _account_for(name: str) -> User:
    usernames = Usernames(set(), username_key)
    while User.objects.named(username := usernames.derive(name)).exists():
        pass
    return save_account(draft_account(username, False, password=None, display_name=name, email="", bot=False))
