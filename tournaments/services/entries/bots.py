"""Fills a tournament's places with house bots."""

from itertools import zip_longest

from django.utils.translation import gettext as _

from games.services.house_bots import USUAL_LEVEL, house_bots
from tongist.accounts.models import User
from tongist.core.problems import Invalid, Problem
from tournaments.models import Entry, Tournament
from tournaments.services.base.locking import acting, require_not_ended
from tournaments.services.entries import entries

MOST_AT_ONCE = 200


def add_bots(
    actor: User,
    tournament: Tournament,
    count: int | None = None,
    reason: str = "",
    *,
    bot_level: str = USUAL_LEVEL,
    seat_again: bool = False,
) -> list[Entry]:
    """`count` entries, each a pair in a team tournament. With no count, as many as there are free places."""
    with acting(actor, tournament) as tournament:
        require_not_ended(tournament)
        if tournament.over_the_board:
            raise Problem(409, "wrong_kind_of_entry", _("House bots cannot play over the board."))
        free = entries.free_places(tournament)
        if not free:
            raise Problem(409, "too_many_entries", _("Every place is taken. Raise the capacity first."))
        if count is None and tournament.capacity is None:
            raise Invalid("count", _("Say how many, since this tournament has no capacity to fill up to."))
        count, most = free if count is None else count, min(free, MOST_AT_ONCE)
        if not 1 <= count <= most:
            if most == free:
                advice = _("Give a number from 1 to {most}, the places that are free.")
            else:
                advice = _("Give a number from 1 to {most}, the most that can be added at once.")
            raise Invalid("count", advice.format(most=most))
        taken = entries.holders_of_accounts(tournament)
        bots = house_bots(count * (2 if tournament.teams else 1), bot_level, besides=taken)
        newcomers = [entries.Newcomer(*pair) for pair in zip_longest(bots[:count], bots[count:])]
        return entries.enter(actor, tournament, newcomers, reason, seat_again=seat_again)
