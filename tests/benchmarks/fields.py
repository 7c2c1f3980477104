"""A Swiss tournament with a large field, entered in bulk."""

from tongist.accounts.models import User
from tongist.accounts.services import create_account
from tournaments.services.entries import entries
from tournaments.services.lifecycle import setup

TABLE_SIZE = 4


def new_swiss(players, rounds, **settings):
    """Its organiser, and the tournament before its start."""
    organiser = create_account(f"organiser{len(players)}", True)
    stage = {"format": "swiss", "table_size": TABLE_SIZE, "rounds": rounds}
    tournament = setup.create_tournament(organiser, [stage], name="Open", start_seconds=3600, **settings)
    entries.enter(organiser, tournament, [entries.Newcomer(player) for player in players])
    return organiser, tournament


def new_accounts(count):
    names = [f"entrant{number}of{count}" for number in range(count)]
    return User.objects.bulk_create(User(username=name, username_key=name) for name in names)
