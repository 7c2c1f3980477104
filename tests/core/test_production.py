"""What a start in production insists on."""

import secrets
import shutil
import subprocess

import psycopg
import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError

from tests.support.installation import CELERY, TONGIST, Installation
from tests.support.processes import PATIENCE_SECONDS
from tongist.core import data_folder
from tongist.core.keys import signing
from tongist.core.keys.shared_keys import agree_on_keys

PRODUCTION = {"TONGIST_URL": "https://cards.example.org", "TONGIST_TRUSTED_PROXIES": "127.0.0.1"}


def test_djangos_deployment_check_is_clean_behind_tls_alone(tmp_path):
    check = ("check", "--deploy", "--fail-level", "WARNING")
    assert "no issues" in Installation(tmp_path, **PRODUCTION).command(*check)
    assert "SESSION_COOKIE_SECURE" in Installation(tmp_path).run(*check).stderr


def test_tls_with_no_trusted_proxy_would_redirect_for_ever_and_is_refused(tmp_path):
    installation = Installation(tmp_path, TONGIST_URL="https://cards.example.org")
    result = installation.run("serve", "--port", installation.port)
    assert result.returncode == 1
    assert "TONGIST_TRUSTED_PROXIES" in result.stderr


def refusal(folder, command, **variables):
    program = CELERY if command in ("worker", "beat") else TONGIST
    result = Installation(folder, program=program, **variables).run(command)
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    return line


@pytest.mark.parametrize("command", ["migrate", "serve", "worker"])
def test_a_database_that_cannot_hold_every_name_is_refused(tmp_path, postgresql, redis_server, command):
    with psycopg.connect(postgresql.url(), autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE ascii_{command} ENCODING 'SQL_ASCII' TEMPLATE template0")
    addresses = {"DATABASE_URL": postgresql.url(f"ascii_{command}"), "REDIS_URL": redis_server.url}
    installation = Installation(tmp_path, program=CELERY if command == "worker" else TONGIST, **addresses)
    result = installation.run(command, *(["--port", installation.port] if command == "serve" else []))
    assert result.returncode == 1
    assert "has the encoding SQL_ASCII, and Tongist needs UTF8" in result.stderr
    assert "Traceback" not in result.stderr


# One is read with the settings, and the other as the apps load.
@pytest.mark.parametrize("name", ["TONGIST_SIGNING_KEY", "TONGIST_RATE_LIMIT"])
@pytest.mark.parametrize("command", ["serve", "migrate", "worker", "beat"])
def test_a_bad_setting_stops_each_process_with_one_line(tmp_path, command, name):
    assert name in refusal(tmp_path, command, **{name: "nonsense"})


@pytest.mark.parametrize("command", ["worker", "beat"])
def test_a_worker_or_scheduler_that_nobody_could_reach_is_refused(tmp_path, command):
    assert "Set REDIS_URL" in refusal(tmp_path, command)


@pytest.mark.parametrize("option", ["", "&sslmoed=require"])
def test_a_migration_that_cannot_connect_names_the_setting(tmp_path, option):
    url = f"postgres:///tongist?host={tmp_path}{option}"
    assert "DATABASE_URL" in refusal(tmp_path, "migrate", DATABASE_URL=url)


@pytest.fixture
def hosts(db, settings, tmp_path):
    """The first host has started on a shared database. The settings are now a second host's."""
    settings.EMBEDDED, settings.DATA_DIR = False, tmp_path / "first"
    agree_on_keys()
    first = signing.public_key()
    settings.DATA_DIR = tmp_path / "second"
    return first


def test_a_second_host_invents_no_signing_key(hosts, settings):
    with pytest.raises(ImproperlyConfigured, match=f"TONGIST_SIGNING_KEY.*{hosts}"):
        agree_on_keys()
    assert not settings.DATA_DIR.exists()


def test_a_second_host_may_not_bring_its_own(hosts, settings):
    settings.SIGNING_KEY, _ = signing.new_key()
    with pytest.raises(ImproperlyConfigured, match="TONGIST_SIGNING_KEY"):
        agree_on_keys()


def test_after_a_rotation_a_host_with_only_the_old_key_is_refused(hosts, settings, tmp_path):
    shutil.copytree(tmp_path / "first", settings.DATA_DIR)
    signing.rotate()
    agree_on_keys()
    settings.DATA_DIR = tmp_path / "first"
    with pytest.raises(ImproperlyConfigured, match="TONGIST_SIGNING_KEY"):
        agree_on_keys()


def test_a_lost_key_can_be_retired_as_the_refusal_says(hosts, settings):
    settings.RETIRED_PUBLIC_KEYS = [hosts]
    agree_on_keys()
    assert signing.public_keys() == [signing.public_key(), hosts]


def test_a_secret_key_may_be_changed_but_not_invented(hosts, settings, tmp_path, caplog):
    settings.SIGNING_KEY = (tmp_path / "first" / signing.KEY_FILE).read_text().strip()
    settings.SECRET_KEY = secrets.token_hex(32)
    with pytest.raises(ImproperlyConfigured, match="TONGIST_SECRET_KEY"):
        agree_on_keys()
    settings.CONFIGURED_SECRET_KEY = settings.SECRET_KEY
    agree_on_keys()
    assert "must log in again" in caplog.text


def test_neither_server_nor_worker_starts_on_a_host_without_the_key(distributed_installation, tmp_path):
    first = distributed_installation.start_web()
    (tmp_path / "second").mkdir()
    second = Installation(
        tmp_path / "second", **{name: first.environment[name] for name in ("DATABASE_URL", "REDIS_URL")}
    )
    worker = subprocess.run(
        [*CELERY, "worker"], env=second.environment, capture_output=True, text=True, timeout=PATIENCE_SECONDS
    )
    for result in (second.run("serve", "--port", second.port), worker):
        assert result.returncode == 1
        assert "Set TONGIST_SIGNING_KEY" in result.stderr


def test_data_is_never_replaced_under_a_server(tmp_path):
    with (
        data_folder.serving_from(tmp_path),
        pytest.raises(CommandError, match="Stop the server"),
        data_folder.sole_server(tmp_path),
    ):
        pass
    with (
        data_folder.sole_server(tmp_path),
        pytest.raises(CommandError, match="being restored"),
        data_folder.serving_from(tmp_path),
    ):
        pass
