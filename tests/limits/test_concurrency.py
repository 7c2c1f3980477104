"""A flood from one caller waits behind itself. The handler here holds its thread until it is let go."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx

from tongist.core.serving.bridge import WSGIBridge


def during_a_flood(path, requests, headers):
    """The status of a player's move while the flood is stuck, and then the flood's own answers."""
    let_go = threading.Event()

    def handler(environ, start_response):
        if environ["PATH_INFO"] == path:
            let_go.wait()
        start_response("200 OK", [])
        return [b""]

    async def run():
        transport = httpx.ASGITransport(WSGIBridge(handler))
        async with httpx.AsyncClient(transport=transport, base_url="http://testserver") as client:
            flood = [asyncio.create_task(client.post(path, headers=headers(n))) for n in range(requests)]
            try:
                await asyncio.sleep(0.1)
                move = client.post("/moves/", headers={"Authorization": "Bearer player"})
                status = (await asyncio.wait_for(move, 20)).status_code
            finally:
                let_go.set()
            return status, await asyncio.gather(*flood)

    # On a thread, since the browser tests leave an event loop running on this one.
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, run()).result()


def test_a_wild_bot_leaves_threads_for_others():
    move, flood = during_a_flood("/api/v1/games/", 50, lambda _: {"Authorization": "Bearer wild"})
    assert (move, {answer.status_code for answer in flood}) == (200, {200})


def test_log_ins_hold_up_no_move_and_only_200_of_an_address_wait():
    move, flood = during_a_flood("/api/v1/login/", 201, lambda number: {"Cookie": f"a={number}"})
    assert move == 200
    [refused] = [answer for answer in flood if answer.status_code != 200]
    assert (refused.status_code, refused.json()["code"]) == (429, "throttled")
    assert refused.headers["Retry-After"] == "5"
