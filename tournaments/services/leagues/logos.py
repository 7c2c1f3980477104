"""A league's logo. It is in the database, so that every web process and every backup has it."""

import hashlib

from django.utils.translation import gettext_noop

from tongist.accounts.models import User
from tournaments.models import League, LeagueLogo, Role
from tournaments.services.base import journal
from tournaments.services.base.locking import acting_in_league
from tournaments.services.leagues.logo_files import Png


def set_logo(actor: User, league: League, png: Png | None) -> League:
    """None removes it."""
    digest = hashlib.sha256(png).hexdigest()[:16] if png else ""
    with acting_in_league(actor, league, Role.OWNER) as league:
        if digest == league.logo_digest:
            return league
        league.logo_digest = digest
        league.save(update_fields=["logo_digest"])
        LeagueLogo.objects.filter(league=league).delete()
        if png:
            LeagueLogo.objects.create(league=league, png=png)
            journal.record(actor, league, "logo_set", gettext_noop("Gave the league a new logo"))
        else:
            journal.record(actor, league, "logo_removed", gettext_noop("Removed the league's logo"))
    return league
