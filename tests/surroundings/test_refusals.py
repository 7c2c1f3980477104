"""A server that turns a process away stops it. One that is only away is waited for."""

import psycopg
import pytest

from tests.support.installation import CELERY, Installation, migrated_template
from tests.support.processes import PATIENCE_SECONDS, free_port
from tests.support.servers import PASSWORD_ROLE
from tongist.core.db import preparation


def refusal(folder, command, **variables):
    result = Installation(folder, program=CELERY, **variables).run(command)
    assert result.returncode == 1
    assert "Traceback" not in result.stderr
    assert "hunter2" not in result.stderr
    return result.stderr.splitlines()[-1]


@pytest.mark.parametrize("command", ["worker", "beat"])
def test_a_wrong_database_password(tmp_path, postgresql, redis_server, command):
    url = postgresql.url().replace("tongist@", f"{PASSWORD_ROLE}:hunter2@")
    line = refusal(tmp_path, command, DATABASE_URL=url, REDIS_URL=redis_server.url)
    assert "DATABASE_URL" in line
    assert "password authentication failed" in line


def test_refusals_are_told_from_absence(postgresql, pgbouncer):
    def is_refusal(url):
        with pytest.raises(psycopg.OperationalError) as caught:
            psycopg.connect(url)
        return preparation.is_refusal(caught.value)

    direct = postgresql.url()
    assert is_refusal(direct.replace("tongist@", f"{PASSWORD_ROLE}@"))
    assert is_refusal(direct.replace("tongist@", "stranger@"))
    assert is_refusal(pgbouncer.url(direct, password="hunter2"))
    assert is_refusal(pgbouncer.url(direct) + "?options=-csearch_path%3Dcards")
    assert not is_refusal(postgresql.url("not_made_yet"))
    assert not is_refusal(f"postgres://tongist@127.0.0.1:{free_port()}/cards")


def test_an_unknown_certificate(tmp_path, migrated, tls_redis):
    line = refusal(tmp_path, "worker", DATABASE_URL=migrated, REDIS_URL=tls_redis.bare_url)
    assert "CERTIFICATE_VERIFY_FAILED" in line
    assert "ssl_ca_certs" in line


@pytest.mark.parametrize("command", ["worker", "beat"])
def test_redis_is_waited_for_until_it_refuses_the_password(tmp_path, migrated, redis_server, command):
    redis_server.stop()
    url = redis_server.url.replace("//", "//:hunter2@")
    with Installation(tmp_path, DATABASE_URL=migrated, REDIS_URL=url) as installation:
        process = installation.spawn(command, *CELERY, command)
        process.wait_until(lambda: "waits for Redis" in installation.log, "a complaint")
        with redis_server.folder.joinpath("users").open("w") as users:
            users.write("user default on >another +@all ~* &*\n")
        redis_server.listening += ["--aclfile", users.name]
        redis_server.url = url.replace("hunter2", "another")
        redis_server.start()
        assert process.popen.wait(PATIENCE_SECONDS) == 1
        assert "Error: Cannot use the Redis at REDIS_URL: invalid username-password" in installation.log
        assert "hunter2" not in installation.log


@pytest.mark.parametrize("command", ["worker", "beat"])
def test_the_database_is_waited_for(tmp_path, postgresql, redis_server, sql, command):
    template = migrated_template(postgresql)
    variables = {"DATABASE_URL": postgresql.url(f"late_{command}"), "REDIS_URL": redis_server.url}
    with Installation(tmp_path, **variables) as installation, redis_server.client() as client:
        process = installation.spawn(command, *CELERY, command)
        process.wait_until(lambda: "waits for the database" in installation.log, "a complaint")
        sql(f"CREATE DATABASE late_{command} TEMPLATE {template}")
        process.wait_until(client.dbsize, "it to use Redis")
