import pytest
from django.apps import apps

from tests.games.playing import move, play_out, state_of, types_of
from tests.support.tasks import run_commit_callbacks
from tests.tournaments.events import KNOCKOUT, SWISS, account, refusal
from tests.tournaments.services.refereeing import (
    assert_ratings_equal_a_rebuild,
    dispute,
    game_at,
    give_win,
    order,
    refused,
    rule,
    seat_of,
    table_at,
)
from tournaments.models import League, Rating, Ruling
from tournaments.services.disputes import disputes, rulings
from tournaments.services.leagues import leagues

THREE = {"format": "swiss", "table_size": 3, "rounds": 1}


@pytest.fixture
def cup(event):
    return event(THREE, entries=3).start()


@pytest.mark.slow
def test_rulings_in_play(cup):
    game = cup.deal("p01")
    dealt = state_of(game)
    rule(game, "dismiss", dispute=dispute("p01"))
    rule(game, "adjust_score", seat=1, points=-7)
    rule(game, "void_round", round=1)
    state = state_of(game)
    assert (state.round, state.deals, state.players[1].score) == (1, 2, -7)
    assert state.holdings != dealt.holdings
    rule(game, "forfeit", seat=2)
    assert game.seats.get(number=2).forfeit
    rule(game, "reinstate", seat=2)
    assert not game.seats.get(number=2).forfeit
    with refused("bad_ruling"):
        rule(game, "set_places", places=[1, 2, 3])

    rule(game, "replay")
    assert (state_of(game).status, game_at("p01").status) == ("aborted", "waiting")
    assert game_at("p01").secret != game.secret
    with refused("game_void"):
        rule(game, "adjust_score", seat=1, points=7)
    assert [types_of(game)[ruling.seq - 1] for ruling in Ruling.objects.all()] == [
        "dispute_dismissed",
        "score_adjusted",
        "round_voided",
        "seat_ruled_out",
        "seat_reinstated",
        "game_voided",
    ]
    cup.play_to_the_end()


def test_a_forfeit_that_ends_the_game_moves_the_bracket_on(event):
    cup = event(KNOCKOUT, entries=3).start()
    game = cup.deal("p02")
    rule(game, "forfeit", seat=seat_of(game, "p02"))
    assert cup.seating(2) == [["p01", "p03"]]


@pytest.mark.slow
def test_rulings_after_the_end(cup):
    cup.play_to_the_end()
    game = game_at("p01")
    for kind, terms in {"void_round": {"round": 1}, "reinstate": {"seat": seat_of(game, "p03")}}.items():
        with refused("bad_ruling"):
            rule(game, kind, **terms)
    rule(game, "dismiss", dispute=dispute("p03"))
    rule(game, "adjust_score", seat=seat_of(game, "p02"), points=5)
    assert table_at("p02", 1).sides.get(player__username="p02").score == 5
    rule(game, "set_places", places=[4 - int(seat.player.username[1:]) for seat in game.seats.all()])
    assert (order(), cup.status) == (["p03", "p02", "p01"], "finished")
    assert Rating.objects.first().player.username == "p03"
    assert_ratings_equal_a_rebuild()

    rule(game, "replay")
    table = table_at("p01", 1)
    assert (cup.status, table.source, Rating.objects.count()) == ("running", "", 0)
    assert [side.place for side in table.sides.all()] == [None] * 3
    cup.play_to_the_end()
    assert order() == ["p01", "p02", "p03"]


@pytest.mark.slow
def test_a_score_or_a_forfeit_changes_the_winner_of_a_game_that_was_played_out(event):
    cup = event(KNOCKOUT, entries=2, rules={"max_rounds": 1}).start()
    game = game_at("p01")
    play_out(game)
    cup.run_tasks()
    winner, loser = order()
    rule(game, "adjust_score", seat=seat_of(game, loser), points=2000)
    assert order() == [loser, winner]
    rule(game, "forfeit", seat=seat_of(game, loser))
    assert order() == [winner, loser]
    assert_ratings_equal_a_rebuild()


@pytest.mark.parametrize(
    ("field", "kind", "terms"),
    [
        ("kind", "pardon", {}),
        ("points", "adjust_score", {"seat": 0}),
        ("seat", "replay", {"seat": 0}),
        ("places", "set_places", {"places": [1, "two", 3]}),
        ("later_tables", "replay", {"later": "never"}),
    ],
)
def test_a_malformed_ruling_names_its_field(cup, field, kind, terms):
    with refused(field):
        rule(game_at("p01"), kind, **terms)


def test_nobody_rules_on_their_own_game_but_an_organiser_can_name_a_referee(event, organiser, ada):
    cup = event(KNOCKOUT, entries=3)
    cup.enter("organiser")
    cup.start().play_games(strength=lambda name: name == "organiser" or name == "p02")
    game, raised = game_at("p01"), dispute("p01")
    with refused("own_game"):
        rule(game, "dismiss", dispute=raised)
    assert refusal(cup.type_result(("p01", 2), ("organiser", 1))) == "own_game"
    with refused("forbidden"):
        give_win("p01", by="ada", dispute=raised)
    with refused("referee"):
        disputes.name_referee(organiser, raised, account("p01"))

    disputes.name_referee(organiser, raised, ada)
    with refused("forbidden"):
        give_win("p03", by="ada")
    with refused("not_found"):
        give_win("p03", by="ada", dispute=raised)
    give_win("p01", by="ada", dispute=raised)
    assert cup.seating(2) == [["p01", "p02"]]
    with refused("dispute_closed"):
        give_win("organiser", by="ada", dispute=raised)


def test_only_an_organiser_decides_about_tables_that_have_started(event, organiser, ada):
    cup = event(KNOCKOUT).start()
    leagues.set_role(organiser, League.objects.get(), ada, "referee")
    cup.play_games()
    cup.deal("p01")
    with refused("forbidden"):
        give_win("p04", by="ada", later="replay")
    with refused("choice_needed"):
        give_win("p04")
    assert (Ruling.objects.count(), game_at("p01", 2).status) == (0, "playing")


def test_nothing_is_replayed_in_an_event_that_was_closed_early(event):
    cup = event(SWISS, draft_rounds=True).start()
    cup.do(cup.round() + "publish/")
    cup.play_games()
    cup.do("close/")
    with refused("already_ended"):
        rule(game_at("p04"), "replay")
    give_win("p04")
    assert (cup.status, cup.points()["p04"]) == ("finished", 3)


def test_a_preview_changes_nothing_and_is_what_then_happens(event, enqueued):
    def everything():
        models = [model for model in apps.get_models() if model._meta.app_label != "accounts"]
        return [list(model.objects.order_by("pk").values_list()) for model in models]

    cup = event(KNOCKOUT).start()
    cup.play_to_the_end()
    raised = dispute("p04")
    run_commit_callbacks()
    enqueued.clear()
    before = everything()
    seen = give_win("p04", dispute=raised, later="replay", how=rulings.preview)
    run_commit_callbacks()
    assert (everything(), enqueued) == (before, [])
    assert (seen.now_go_on, seen.no_longer_go_on, seen.reopens) == (["p04"], ["p01"], True)
    assert [(t.fate, t.before, t.after) for t in seen.tables] == [
        ("replayed", ["p01", "p02"], ["p04", "p02"])
    ]

    give_win("p04", dispute=raised, later="replay")
    assert (cup.status, cup.seating(2)) == ("running", [["p02", "p04"]])
    assert {r.player: r.after for r in seen.ratings} == {
        rating.player.username: round(rating.value)
        for rating in Rating.objects.exclude(player=account("p03"))
    }
    now = {row["player"]: (row["rank"], row["points"]) for row in cup.rows("standings/")}
    assert {"p01", "p04"} <= {row.name for row in seen.standings}
    assert all(now[row.name] == (row.rank_after, row.points_after) for row in seen.standings)


def test_places_cannot_lift_someone_who_never_sat_down(event):
    cup = event(KNOCKOUT, entries=2).start()
    game = game_at("p01")
    move(game, account("p02"), type="resign")
    with refused("bad_ruling"):
        give_win("p02")
    assert (cup.status, order(), Ruling.objects.count()) == ("running", ["p01", "p02"], 0)
