"""Entering a tournament, and leaving it before the start."""

from collections.abc import Sequence

from django.db.models import Max

from tongist.accounts.models import User
from tongist.core.problems import Problem
from tournaments import access
from tournaments.models import Entry, Tournament
from tournaments.services.locking import locked
from tournaments.services.setup import require_open


def enter(
    actor: User, tournament: Tournament, players: Sequence[User], seed: int | None = None
) -> list[Entry]:
    if list(players) != [actor] or seed is not None:
        access.require_organiser(actor, tournament)
    with locked(tournament.id) as tournament:
        require_open(tournament)
        if twice := tournament.entries.filter(player__in=players).first():
            raise Problem(409, "already_entered", f"{twice} is already entered.")
        last = tournament.entries.aggregate(last=Max("number"))["last"] or 0
        return Entry.objects.bulk_create(
            Entry(tournament=tournament, player=player, seed=seed, number=number)
            for number, player in enumerate(dict.fromkeys(players), start=last + 1)
        )


def remove(actor: User, entry: Entry) -> None:
    if entry.player != actor:
        access.require_organiser(actor, entry.tournament)
    with locked(entry.tournament_id) as tournament:
        require_open(tournament)
        tournament.entries.filter(id=entry.id).delete()
