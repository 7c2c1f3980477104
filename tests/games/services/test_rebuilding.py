from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone

from games.models import Game, Seat
from tests.games.playing import new_game, play_out, play_round, started_game
from tests.support.tampering import guards_lifted

pytestmark = pytest.mark.django_db(transaction=True)


def stored():
    columns = [field.attname for field in Seat._meta.fields if field.name != "id"]
    return list(Game.objects.order_by("id").values()), list(
        Seat.objects.order_by("game", "number").values(*columns)
    )


def rebuild_games(*arguments):
    printed = StringIO()
    call_command("rebuild_games", *arguments, stdout=printed)
    return printed.getvalue()


@pytest.mark.slow
def test_every_summary_field_and_seat_is_mended(ada, ben, cy):
    waiting = new_game(ada, ben, start_deadline=timezone.now())
    playing = started_game(ada, ben, turn_seconds=600)
    play_round(started_game(ada, ben))
    play_out(new_game(ada, ben, max_rounds=1))
    before = stored()
    assert rebuild_games() == "Games replayed: 4. Mended: 0.\n"

    now = timezone.now()
    Game.objects.update(status="paused", round=9, awaited=60, due_at=now, created_at=now, ended_at=now)
    Seat.objects.update(player=cy, ready=False, score=999, tricks=99, forfeit="absent", place=6)
    Seat.objects.filter(game=waiting).delete()
    Seat.objects.create(game=playing, number=5, player=cy)
    printed = rebuild_games()
    assert stored() == before
    mended = "status, round, awaited, due_at, ended_at, created_at, 1st seat, 2nd seat, extra seats"
    assert f"{playing.id}: mended {mended}\n" in printed
    assert printed.endswith("Games replayed: 4. Mended: 4.\n")


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        ("UPDATE games_event SET text = text || ' ' WHERE seq = 3", "event 3 does not match its hash"),
        ("DELETE FROM games_event WHERE seq = 2", "event 2 is missing"),
        (
            "DELETE FROM games_event WHERE seq = 4",
            "the events stop at event 3, which is not the signed head (4)",
        ),
        ("UPDATE games_game SET seq = 3 WHERE seq = 4", "there are events past the signed head (3)"),
        ("UPDATE games_game SET head_signature = '00' WHERE seq = 4", "the head is not signed"),
    ],
)
def test_damage_is_named_and_left_alone_while_other_games_are_mended(ada, ben, damage, fault):
    damaged, sound = started_game(ada, ben), new_game(ada, ben)
    with guards_lifted(), connection.cursor() as cursor:
        cursor.execute(damage)
    before, errors = stored(), StringIO()
    Game.objects.filter(id=sound.id).update(round=9)
    with pytest.raises(CommandError, match="left as they are: 1"):
        call_command("rebuild_games", stdout=StringIO(), stderr=errors)
    assert f"game {damaged.id} are damaged: {fault}" in errors.getvalue()
    assert stored() == before


def test_one_game_can_be_named(ada, ben):
    game, _ = new_game(ada, ben), new_game(ada, ben)
    assert rebuild_games(str(game.id)) == "Games replayed: 1. Mended: 0.\n"
