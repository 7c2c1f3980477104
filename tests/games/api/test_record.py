"""Whole games over REST, and their records checked as a stranger would: with none of the server's code."""

import hashlib
import hmac
import json
from types import SimpleNamespace

import pytest
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from tests.games.api.calls import GAMES, accepted, post, refusal, url
from tests.games.engine.test_cases import CASES
from tests.games.playing import started_game
from tongist.accounts.services import create_account


def check_signature(record, signature, message):
    key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(record["public_key"]))
    key.verify(bytes.fromhex(signature), message.encode())


def no_floats(text):
    pytest.fail(f"A record holds the float {text}")


def verify(record):
    secret, previous = bytes.fromhex(record["secret"]), ""
    assert record["format"] == "tongist-record/1"
    first = record["events"][0]["data"]
    assert (first["game"], first["rules_version"]) == (record["game"], 1)
    assert first["commitment"] == hashlib.sha256(secret).hexdigest()
    for seq, event in enumerate(record["events"], start=1):
        unhashed = {name: value for name, value in event.items() if name != "hash"}
        text = json.dumps(unhashed, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        previous = hmac.new(secret, (previous + text).encode(), "sha256").hexdigest()
        assert (event["seq"], event["hash"]) == (seq, previous)
    check_signature(record, record["signature"], f"tongist-record/1:{record['game']}:{seq}:{previous}")


def shortest_case(wanted):
    return min(filter(wanted, CASES["games"]), key=lambda case: len(case["moves"]))


@pytest.mark.parametrize(
    "case",
    [
        shortest_case(lambda case: len(case["rounds"]) > 1 and not case["forfeited"]),
        shortest_case(lambda case: any(move["type"] == "timeout" for move in case["moves"])),
    ],
    ids=["several rounds", "timeouts"],
)
def test_a_worked_case_gives_its_result_and_a_record_that_holds(api, case, clock, run_tasks, monkeypatch):
    secret = SimpleNamespace(token_bytes=lambda size: bytes.fromhex(case["secret"]))
    monkeypatch.setattr("games.services.creation.secrets", secret)
    names = [f"player{seat}" for seat in range(case["players"])]
    clients = [api(create_account(name)) for name in names]
    rules = case["rules"] | {"turn_seconds": 1}
    game = accepted(clients[0].post(GAMES, {"players": names, "rules": rules}))["id"]
    receipts = [
        accepted(post(client, game, type="ready", entropy=entropy))["receipt"]
        for client, entropy in zip(clients, case["entropy"], strict=True)
    ]
    hands = [sorted(client.get(url(game)).json()["you"]["hand"]) for client in clients]
    assert hands == [sorted(hand.split()) for hand in case["first_hands"]]

    for step in case["moves"]:
        body = dict(step)
        client = clients[body.pop("seat")]
        if body["type"] == "timeout":
            clock.advance(1)
        else:
            receipts.append(accepted(post(client, game, **body))["receipt"])
        run_tasks()

    view = api().get(url(game)).json()
    assert (view["status"], view["rounds"]) == ("finished", case["rounds"])
    assert [seat["score"] for seat in view["seats"]] == case["scores"]
    assert [seat["place"] for seat in view["seats"]] == case["places"]

    record = json.loads(api().get(url(game, "record/")).content, parse_float=no_floats)
    verify(record)
    assert (record["secret"], len(record["events"])) == (case["secret"], view["seq"])
    assert record["public_key"] in api().get("/api/v1/keys/").text
    for receipt in receipts:
        assert receipt["hash"] == record["events"][receipt["seq"] - 1]["hash"]
        check_signature(
            record, receipt["signature"], "tongist-receipt/1:{game}:{seq}:{hash}".format(**receipt)
        )

    shortened = record | {"events": record["events"][: receipts[0]["seq"]]}
    for signature in (record["signature"], receipts[0]["signature"]):
        with pytest.raises(InvalidSignature):
            verify(shortened | {"signature": signature})


def test_the_record_is_sealed_until_the_game_is_over(api, ada, ben):
    game = started_game(ada, ben)
    status, code, detail = refusal(api(ada).get(url(game, "record/")))
    assert (status, code) == (409, "record_sealed")
    assert "when the game is over" in detail
    accepted(post(api(ada), game, type="resign"))
    verify(api(ada).get(url(game, "record/")).json())
