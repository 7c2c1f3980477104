"""`seq` and `digest` as options of REST."""

import pytest

from tests.tournaments.events import KNOCKOUT, SWISS, ok, refusal
from tests.tournaments.services.refereeing import game_at, seat_of


def seq_of(cup):
    return ok(cup.get("head/"))["seq"]


@pytest.mark.slow
def test_a_result_is_refused_only_if_its_own_table_has_changed(event):
    cup = event(SWISS, entries=6, over_the_board=True).start()
    (a, b), (c, d), _ = cup.seating(1)
    seq = seq_of(cup)
    ok(cup.type_result((c, 1), (d, 2), seq=seq))
    ok(cup.type_result((a, 1), (b, 2), seq=seq))
    late = cup.type_result((b, 1), (a, 2), seq=seq)
    answer = late.json()
    assert (late.status_code, answer["code"], answer["seq"]) == (409, "stale", seq_of(cup))
    (change,) = answer["changes"]
    assert a in change
    assert change in answer["detail"]
    assert cup.points()[a] == 3
    assert refusal(cup.type_result((b, 1), (a, 2), seq=seq, by=b)) == "forbidden"
    assert refusal(cup.type_result((b, 1), (a, 2), seq=1000)) == "stale"
    assert refusal(cup.type_result((b, 1), (a, 2), seq=-1)) == "seq"
    ok(cup.type_result((b, 1), (a, 2), seq=answer["seq"]))
    assert cup.points()[b] == 3
    ok(cup.type_result((a, 1), (b, 2)))


@pytest.mark.slow
def test_each_kind_of_action_takes_a_seq(event):
    cup = event(SWISS, first_round_at="2099-01-01T20:00")
    seq, entry = seq_of(cup), cup.entry("p01")
    cup.enter("p05", seq=seq)
    assert refusal(cup.post("start/", seq=seq)) == "stale"
    for route, body in (("", {"name": "Vase"}), (entry, {"seed": 1})):
        ok(cup.patch(route, seq=seq, **body))
        assert refusal(cup.patch(route, seq=seq, **body)) == "stale"
    cup.start()
    assert refusal(cup.post("bots/", count=1, seq=seq)) == "stale"
    assert refusal(cup.post("roster/", text="Ada", seq=seq)) == "stale"
    for route, body in (
        ("penalties/", {"entry": cup.entry_id("p01"), "points": 1, "reason": "Late"}),
        (cup.round() + "reschedule/", {"starts_at": "2099-01-02T20:00"}),
        (cup.table("p01") + "reschedule/", {"starts_at": "2099-01-03T20:00"}),
        ("pause/", {}),
    ):
        seq = seq_of(cup)
        cup.do(route, seq=seq, **body)
        assert refusal(cup.post(route, seq=seq, **body)) == "stale"
    cup.do("announcements/", subject="Tea", text="At four", seq=0)


def test_a_swap_touches_only_its_two_tables(event):
    cup = event(SWISS, entries=6, first_round_at="2099-01-01T20:00").start()
    seq, (a, b, c) = seq_of(cup), [table[0] for table in cup.seating(1)]
    cup.do(cup.round() + "swap/", first=cup.entry_id(a), second=cup.entry_id(b))
    assert [cup.post(cup.table(name) + "pause/", seq=seq).status_code for name in (a, b, c)] == [
        409,
        409,
        200,
    ]


def test_a_draft_has_a_digest(event):
    cup = event(SWISS, draft_rounds=True).start()
    (seen,), (a, b) = cup.rows("rounds/"), [table[0] for table in cup.seating(1)]
    swapped = cup.do(
        cup.round() + "swap/", first=cup.entry_id(a), second=cup.entry_id(b), digest=seen["digest"]
    )
    assert refusal(cup.post(cup.round() + "publish/", digest=seen["digest"])) == "stale"
    assert cup.do(cup.round() + "publish/", digest=swapped["digest"])["digest"] is None


@pytest.mark.slow
@pytest.mark.parametrize(("meanwhile", "sent"), [("finishes", "seq"), ("is dealt", "digest")])
def test_a_ruling_is_refused_once_the_final_has_moved_on(event, meanwhile, sent):
    cup = event(KNOCKOUT).start()
    cup.play_games()
    game, client = game_at("p04"), cup.client("organiser")
    route, places = f"/api/v1/games/{game.id}/rulings/", [2, 1] if seat_of(game, "p04") else [1, 2]
    body = {"kind": "set_places", "places": places, "reason": "It was", "later_tables": "replay"}
    preview = ok(client.post(route + "preview/", body))
    assert preview["seq"] == seq_of(cup)
    cup.play_games() if meanwhile == "finishes" else cup.deal("p01")
    assert refusal(client.post(route, body | {sent: preview[sent]})) == "stale"
    assert cup.seating(2) == [["p01", "p02"]]
    preview = ok(client.post(route + "preview/", body))
    ok(client.post(route, body | {"seq": preview["seq"], "digest": preview["digest"]}))
    assert cup.seating(2) == [["p02", "p04"]]
