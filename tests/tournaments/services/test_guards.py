"""Who counts as champion, a round robin too long to plan, and links that must not outlive a promotion."""

import pytest

from games.services import clocks
from tests.tournaments.events import KNOCKOUT, SWISS, account
from tongist.accounts.services.links import add_link
from tournaments.formats import preview, round_robin, stages
from tournaments.formats.values import Settings
from tournaments.models import Invitation, League, Tournament
from tournaments.services.base import reading
from tournaments.services.leagues import leagues


def champion():
    entry = reading.champion_of(Tournament.objects.get())
    return entry and entry.name


@pytest.mark.parametrize("stage", [KNOCKOUT, {**SWISS, "rounds": 1}])
@pytest.mark.parametrize("came", [False, True])
def test_there_is_a_champion_only_if_somebody_came(event, clock, stage, came):
    cup = event(stage, entries=2).start()
    assert champion() is None
    if came:
        cup.play_games()
    clock.advance(601)
    clocks.sweep()
    cup.run_tasks()
    assert (cup.status, champion()) == ("finished", "p01" if came else None)


def test_a_round_robin_of_over_200_rounds_is_refused_before_any_is_planned(monkeypatch):
    monkeypatch.setattr(round_robin.RoundRobin, "seat_round", lambda *_: pytest.fail("A round was planned."))
    with pytest.raises(stages.Unworkable, match="takes 201 rounds, and 200 is the most"):
        preview.preview([Settings("round_robin", 2)], 202)


@pytest.mark.parametrize(
    ("same_league", "role", "kept"), [(True, "referee", 1), (True, "owner", 0), (False, "auditor", 0)]
)
def test_an_invitation_does_not_lead_to_a_role_that_its_sender_lacks(
    event, organiser, same_league, role, kept
):
    event(SWISS, entries=1)
    invited, league = account("p01"), League.objects.get()
    Invitation.objects.create(tournament=Tournament.objects.get(), account=invited)
    add_link(invited, "http://testserver")
    leagues.set_role(
        organiser, league if same_league else leagues.create_league(organiser, name="B"), invited, role
    )
    assert invited.login_links.count() == kept
