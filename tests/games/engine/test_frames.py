import hypothesis

from games.engine import commands, events
from games.engine.views import event_data, view_of
from games.presentation.frames import frame_of, steps_of
from tests.games.engine.random_games import play_at_random, seeded, setups
from tests.games.engine.table import Table, after


def frames(table, viewpoint="all"):
    return [frame_of(step, viewpoint, table.names) for step in steps_of(table.history)]


@hypothesis.settings(seeded, max_examples=10)
@hypothesis.given(setups(most_rounds=2))
def test_frames_agree_with_the_game(setup):
    table = play_at_random(*setup)
    for step in steps_of(table.history):
        whole, seen = (frame_of(step, viewpoint, table.names) for viewpoint in ("all", 0))
        assert (seen["state"], seen["data"]) == (
            view_of(step.after, 0, table.names),
            event_data(step.event, 0),
        )
        assert seen["legal_moves"] is None or step.event.seat == 0
        if isinstance(step.event, events.CardPlayed):
            assert {"type": "play", "card": step.event.card} in whole["legal_moves"]
            assert whole["trick"] == 7 - len(step.after.holdings[step.event.seat].hand)
        for sheet in whole["score_reasons"] or ():
            assert sum(line["points"] for line in sheet["lines"]) == sheet["total"]


def test_a_frame_says_who_acted_and_leaves_a_pause_out_of_the_time_taken():
    table = Table(3, turn_seconds=30).start()
    start = len(table.history)
    for second, command in [
        (4, commands.Pause("ref")),
        (100, commands.Resume("ref")),
        (103, commands.DoubleDown(1)),
    ]:
        table.now = after(second)
        table.do(command)
    table.when("2 resign")
    table.expire()
    assert [(frame["type"], frame["actor"], frame["took_ms"]) for frame in frames(table)[start:]] == [
        ("game_paused", "referee", None),
        ("game_resumed", "referee", None),
        ("doubled_down", "player", 7000),
        ("seats_forfeited", "player", None),
        ("turn_timed_out", "clock", 23000),
        ("card_played", "clock", 23000),
        ("card_played", "server", None),
    ]
