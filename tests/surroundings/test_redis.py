"""A Redis that others use too, or that speaks TLS, and a shell that is set up for another Celery project."""

import subprocess

import pytest
import redis
from celery import Celery

from tests.journeys.players import Players
from tests.support.installation import CELERY, Installation
from tests.support.processes import PATIENCE_SECONDS, wait_until
from tests.surroundings.playing import play_out, start_against_a_bot
from tongist.core import redis_access
from tongist.core.streams import wakeups


def elsewhere(server):
    names = ("CELERY_BROKER_URL", "CELERY_BROKER_READ_URL", "CELERY_BROKER_WRITE_URL", "BROKER_URL")
    others = {"CELERY_WORKER_QUEUES": "shop", "CELERY_BEAT_SCHEDULER": "shop:Beat", "CELERY_LOADER": "shop:L"}
    return dict.fromkeys([*names, "CELERY_RESULT_BACKEND"], server.url) | others


def connections_to(server):
    with server.client() as client:
        return client.info()["total_connections_received"]


def test_another_apps_keys_and_channels_are_left_alone(tmp_path, migrated, tls_redis, redis_server):
    with Celery(broker=tls_redis.url, set_as_current=False) as shop, shop.connection() as connection:
        shop.send_task("shop.send_invoice", connection=connection)
    settings = {"DATABASE_URL": migrated, "REDIS_URL": tls_redis.url, "TONGIST_BOT_PACE": 0}
    before = connections_to(redis_server)
    with (
        tls_redis.client() as client,
        Installation(tmp_path, **settings, **elsewhere(redis_server)) as installation,
        client.pubsub() as everything,
    ):
        everything.psubscribe("*")
        players = Players(installation, ["ada"])
        installation.start_web()
        game = start_against_a_bot(players)
        # The bot's task is left where a version with no prefix would have left it before an upgrade.
        wait_until(lambda: client.rpoplpush("tongist:celery", "celery"), "the task")
        theirs = {key: client.dump(key) for key in client.scan_iter() if b"tongist:" not in key}
        installation.spawn("worker", *CELERY, "worker", "-c", 1, "--queues", "celery")
        installation.spawn("beat", *CELERY, "beat")
        play_out(players, game)
        ping = [*CELERY, "inspect", "ping", "--timeout", "2"]
        subprocess.run(ping, env=installation.environment, check=True, timeout=PATIENCE_SECONDS)

        assert client.llen("celery") == 2
        assert {key: client.dump(key) for key in client.scan_iter() if b"tongist:" not in key} == theirs
        _, *heard = iter(everything.get_message, None)
        assert {message["channel"].partition(b":")[0] for message in heard} == {b"tongist"}
        assert connections_to(redis_server) == before + 1
        assert "CELERY_BROKER_URL" in installation.log


def test_an_embedded_server_keeps_its_own_queue(tmp_path, redis_server):
    before = connections_to(redis_server)
    with Installation(tmp_path, **elsewhere(redis_server)) as installation, installation.client() as probe:
        installation.start()
        wait_until(lambda: probe.get("/readyz").json().get("background") == "working", "a sweep")
    assert connections_to(redis_server) == before + 1


def test_wake_ups_keep_to_their_database_number(settings, redis_server):
    with redis_server.client() as client, client.pubsub() as everything:
        everything.psubscribe("*")
        everything.get_message(timeout=PATIENCE_SECONDS)
        channels = set()
        for number in "01":
            settings.REDIS_URL = redis_server.url.removesuffix("0") + number
            wakeups.Publisher().publish(["a-topic"])
            channels.add(everything.get_message(timeout=PATIENCE_SECONDS)["channel"])
    assert len(channels) == 2


@pytest.mark.parametrize(
    ("host", "query", "trusted"),
    [
        ("127.0.0.1", "", False),
        ("127.0.0.1", "ssl_ca_certs={}", True),
        ("127.0.0.1", "ssl_cert_reqs=none", True),
        ("127.0.0.1", "ssl_cert_reqs=CERT_NONE", True),
        ("127.0.0.1", "ssl_cert_reqs=CERT_REQUIRED&socket_timeout=5", False),
        ("localhost", "ssl_ca_certs={}", False),
        ("localhost", "ssl_ca_certs={}&ssl_check_hostname=no", True),
    ],
)
def test_celery_and_redis_py_judge_a_certificate_alike(tls_redis, monkeypatch, host, query, trusted):
    monkeypatch.setenv(
        "REDIS_URL", f"rediss://{host}:{tls_redis.port}/0?{query.format(tls_redis.certificate)}"
    )
    url = redis_access.configured_url()

    def connects(ping):
        try:
            return ping()
        except redis.ConnectionError as error:
            if "CERTIFICATE_VERIFY_FAILED" not in str(error):
                raise
            return False

    with Celery(broker=redis_access.broker_url(url), set_as_current=False) as app:
        app.conf.broker_use_ssl = redis_access.tls_options(url)
        with app.connection() as connection, redis.Redis.from_url(url) as client:
            transport = connection.transport
            assert connects(lambda: transport.create_channel(transport).client.ping()) is trusted
            assert connects(client.ping) is trusted
