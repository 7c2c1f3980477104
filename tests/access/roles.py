"""The people who walk the site, and the groups that the table speaks of."""

from typing import NamedTuple

ANONYMOUS = "anonymous"
DEACTIVATED = "deactivated"  # A superuser and an owner of the league, with a token and a session from then.

OWNER = frozenset({"owner"})
ORGANISERS = OWNER | {"organiser"}
REFEREES = ORGANISERS | {"referee"}
STAFF = REFEREES | {"auditor"}

PLAYER = frozenset({"player"})  # Holds the entry, and sits at the table, that the addresses name.
ENTRANTS = PLAYER | {"entrant"}  # The entrant sits at another table.
NAMED = frozenset({"named"})  # Named to rule on one dispute, and nothing else in the league.
INSIDERS = STAFF | ENTRANTS

SUPERUSER = frozenset({"superuser"})
# Organisers' accounts. The rival owns another league, and the founder has none yet.
FOUNDERS = OWNER | SUPERUSER | {"rival", "founder"}
ADMIN_USERS = STAFF | NAMED | FOUNDERS
ACCOUNTS = ADMIN_USERS | ENTRANTS | {"outsider"}
EVERYONE = ACCOUNTS | {ANONYMOUS}
NOBODY = frozenset()

ROLES = sorted(EVERYONE | {DEACTIVATED})


class Scope(NamedTuple):
    """Who may know that a thing exists, in a public league and in a private one. Others are told 404."""

    public: frozenset
    private: frozenset


SITE = Scope(EVERYONE, EVERYONE)
LEAGUE = Scope(EVERYONE, INSIDERS)
DISPUTED_GAME = Scope(EVERYONE, INSIDERS | NAMED)


def only(group):
    return Scope(group, group)
