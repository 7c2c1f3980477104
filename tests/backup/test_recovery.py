"""What is done to the data once it is back, in states that the evening does not reach."""

from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session

from games.engine.state import Status
from games.models import Game
from games.services import clocks, officiating
from tests.games.playing import new_game, play_round, started_game, state_of
from tests.tournaments.events import KNOCKOUT, SWISS
from tests.tournaments.services.refereeing import dispute, refused, rule
from tongist.accounts.models import Mail
from tongist.accounts.services import erasure
from tongist.core.backup import keys
from tongist.core.keys import signing
from tournaments.services.audit.walk import Audit
from tournaments.services.lifecycle.recovery import recover


def faults():
    return [finding for findings in Audit(None).steps() for finding in findings]


def test_a_game_is_dealt_again_whatever_it_was_waiting_for(ada, ben, organiser):
    games = [new_game(ada, ben), *(started_game(ada, ben) for _ in range(3))]
    play_round(games[2])
    officiating.pause(games[3].id, organiser)
    assert [state_of(game).status for game in games] == [
        *(Status.WAITING, Status.PLAYING, Status.SCORING, Status.PAUSED)
    ]

    assert recover().friendly_games == 4

    assert all(state_of(game).void and state_of(game).is_over for game in games)
    assert Game.objects.filter(ended_at=None).count() == 4
    assert len(set(Game.objects.values_list("secret"))) == 8
    assert faults() == []


def test_a_friendly_is_not_dealt_again_to_an_erased_account(ada, ben, cy):
    game = started_game(ada, ben, cy)
    erasure.erase(cy, cy)
    assert not state_of(game).is_over

    assert recover().friendly_games == 0
    assert not Game.objects.filter(ended_at=None).exists()


def test_a_damaged_game_does_not_hold_up_the_others(ada, ben, caplog):
    damaged, whole = started_game(ada, ben), started_game(ada, ben)
    Game.objects.filter(id=damaged.id).update(head_hash="0" * 64)

    assert recover().friendly_games == 1
    assert state_of(whole).void
    assert "It is left as it is." in caplog.text


def test_the_finished_games_of_a_match_stand(event):
    cup = event({**SWISS, "rounds": 1, "games_per_table": 2}, entries=2).start()
    cup.play_games()
    cup.deal("p01")

    assert recover().tournament_games == 1
    cup.play_games()

    assert cup.status == "finished"
    games = Game.objects.filter(host=cup.id).order_by("ended_at")
    assert [state_of(game).void for game in games] == [False, True, False]
    assert faults() == []


def test_a_paused_restore_opens_no_table_until_the_organiser_resumes(event):
    cup = event(KNOCKOUT).start()
    cup.deal("p01")

    recover(pause=True)
    assert (cup.status, cup.open_games()) == ("paused", [])

    cup.do("resume/")
    cup.play_to_the_end()
    assert faults() == []


def test_the_time_since_the_backup_counts_against_nobody(clock, event):
    cup = event(KNOCKOUT, dispute_lapse_seconds=3600).start()
    cup.deal("p01")
    raised, voided = dispute("p01"), cup.game_of("p01")
    lapses_at = raised.lapses_at
    clock.go_down(86_400)
    recover()
    to_sit_down = state_of(cup.game_of("p01")).deadline - clock.after(0)
    clock.go_down(7200)
    clock.come_back()

    raised.refresh_from_db()
    assert raised.lapses_at == lapses_at + timedelta(days=1)
    clocks.sweep()
    cup.run_tasks()
    assert state_of(cup.game_of("p01")).deadline == clock.after(0) + to_sit_down
    with refused("game_void"):
        rule(voided, "replay", dispute=raised)
    rule(voided, "dismiss", dispute=raised)
    cup.play_to_the_end()


def test_logins_end_and_waiting_mail_is_not_sent_again(client, ada, clock):
    client.force_login(ada)
    Mail.objects.create(
        user=ada, kind="reset", key="1", subject="Hello", body="a link", due_at=clock.after(0)
    )

    assert recover().dropped_mail == 1
    assert not Session.objects.exists()
    assert list(Mail.objects.values_list("due_at", "body")) == [(None, "")]


@pytest.fixture
def foreign_keys(settings, tmp_path):
    """The keys of a backup from elsewhere, on a host with an empty data folder."""
    settings.DATA_DIR, settings.SIGNING_KEY, settings.CONFIGURED_SECRET_KEY = tmp_path, "", ""
    private, public = signing.new_key()
    return keys.Keys(private, [public], "ab" * 32)


def test_a_failed_restore_puts_the_old_keys_back(foreign_keys, tmp_path):
    own = signing.public_key()

    def fail_with_the_new_keys():
        with keys.installed(foreign_keys, tmp_path / "aside"):
            assert signing.public_keys() == [foreign_keys.public_key, own]
            raise OSError("No space left on device")

    with pytest.raises(OSError, match="No space"):
        fail_with_the_new_keys()
    assert signing.public_keys() == [own]
    assert not (tmp_path / "secret.key").exists()


def test_a_restore_does_not_bring_a_retired_key_back_into_use(foreign_keys, settings, tmp_path):
    settings.RETIRED_PUBLIC_KEYS = [foreign_keys.public_key]

    with keys.installed(foreign_keys, tmp_path / "aside"):
        assert signing.public_keys()[1:] == [foreign_keys.public_key]
