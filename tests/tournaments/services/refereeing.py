"""Disputes, rulings and audits through the services, with players named p01, p02 and so on."""

from contextlib import contextmanager

import pytest

from games.models import Game
from tests.tournaments.events import account
from tongist.core.problems import Invalid, Problem
from tournaments.models import League, Rating, Table, Tournament
from tournaments.services.audit.walk import Audit
from tournaments.services.base import reading
from tournaments.services.disputes import disputes, rulings
from tournaments.services.leagues import ratings


def table_at(name, round_, stage=1):
    standing = Table.objects.exclude(status="void").filter(round__number=round_, round__stage__number=stage)
    return standing.get(sides__player__username=name)


def game_at(name, round_=1, stage=1):
    return Game.objects.get(id=table_at(name, round_, stage).games.filter(void=False).last().game_id)


def seat_of(game, name):
    return game.seats.get(player__username=name).number


def dispute(name, round_=1, stage=1):
    return disputes.open_dispute(account(name), game_at(name, round_, stage), "That trick was mine")


def rule(game, kind, by="organiser", dispute=None, later=None, how=rulings.rule, **terms):
    return how(account(by), game, rulings.Proposal(kind, "I saw the replay", terms, dispute, later))


def give_win(name, round_=1, stage=1, **options):
    """Rules that `name` won their game of two."""
    game = game_at(name, round_, stage)
    places = [1 if seat.player.username == name else 2 for seat in game.seats.all()]
    return rule(game, "set_places", places=places, **options)


def order():
    return [row.entry.player.username for row in reading.standings_of(Tournament.objects.get())]


def statuses(round_, stage=1):
    tables = Table.objects.filter(round__number=round_, round__stage__number=stage).exclude(status="void")
    return ["held" if table.held else table.status for table in tables]


def findings(league=None):
    return [finding for step in Audit(league).steps() for finding in step]


def assert_ratings_equal_a_rebuild():
    def figures():
        return set(Rating.objects.values_list("player", "mu", "sigma", "games"))

    ratings.catch_up(League.objects.get().id)
    kept = figures()
    ratings.rebuild(None, League.objects.get())
    assert kept == figures()


@contextmanager
def refused(code):
    """`code` is the field at fault if there is one."""
    with pytest.raises(Problem) as caught:
        yield
    assert (caught.value.field if isinstance(caught.value, Invalid) else caught.value.code) == code
