import os
import runpy

import pytest
from django.core.exceptions import ImproperlyConfigured

import tongist.settings
from tests.support.environment import clean_environment
from tongist.cli import isolate_demo


@pytest.fixture
def load(monkeypatch, tmp_path):
    def load_settings(**variables):
        monkeypatch.setattr(os, "environ", clean_environment(TONGIST_DATA_DIR=tmp_path / "data", **variables))
        return runpy.run_path(tongist.settings.__file__)

    return load_settings


def test_the_defaults_are_embedded_and_loading_writes_nothing(load, tmp_path):
    settings = load(DATABASE_URL="", REDIS_URL=" ")
    assert settings["DATABASES"]["default"]["NAME"] == str(tmp_path / "data" / "tongist.sqlite3")
    assert (settings["EMBEDDED"], settings["SIGNUP_OPEN"], settings["DEBUG"]) == (True, True, False)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("value", ["off", "OFF", " false ", "0", "no\r"])
def test_a_switch_is_read_as_people_type_it(load, value):
    assert load(TONGIST_SIGNUP=value)["SIGNUP_OPEN"] is False


def test_a_public_url_is_allowed_and_trusted(load):
    settings = load(TONGIST_URL="https://Cards.example.org/", TONGIST_ALLOWED_HOSTS="one.test, two.test")
    assert settings["CSRF_TRUSTED_ORIGINS"] == [settings["PUBLIC_URL"]] == ["https://cards.example.org"]
    assert {"cards.example.org", "one.test", "two.test"} < set(settings["ALLOWED_HOSTS"])
    assert settings["SESSION_COOKIE_SECURE"]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "hunter2"),
        ("DATABASE_URL", "mysql://me:hunter2@localhost/cards"),
        ("DATABASE_URL", "postgres://me:hunter2@localhost:port/cards"),
        ("DATABASE_URL", "postgres://me:hunter2@localhost"),
        ("DATABASE_URL", "sqlite://:memory:"),
        ("REDIS_URL", "localhost:6379"),
        ("REDIS_URL", "redis://:hunter2@localhost/zero"),
        ("REDIS_URL", "redis://:hunter2@localhost/0?ssl_cert_reqs=none"),
        ("REDIS_URL", "rediss://:hunter2@localhost/0?ssl_cert_reqs=perhaps"),
        ("REDIS_URL", "rediss://:hunter2@localhost/0?ssl_ca_certs=/no/such/ca.pem"),
        ("TONGIST_SIGNING_KEY", "hunter2"),
        ("TONGIST_SECRET_KEY", "hunter2"),
        ("TONGIST_SECRET_KEY", "x" * 64),
        ("TONGIST_ALLOWED_HOSTS", "https://cards.example.org"),
        ("TONGIST_ALLOWED_HOSTS", "cards.example.org:8000"),
        ("TONGIST_TRUSTED_PROXIES", "caddy"),
        ("TONGIST_TRUSTED_PROXIES", "10.0.0.0/33"),
        ("TONGIST_SIGNUP", "perhaps"),
        ("TONGIST_URL", "cards.example.org"),
        ("TONGIST_URL", "https://example.org/cards"),
    ],
)
def test_a_bad_value_is_refused_by_name_and_no_password_is_repeated(load, name, value):
    with pytest.raises(ImproperlyConfigured, match=name) as refusal:
        load(**{name: value})
    assert "hunter2" not in str(refusal.value)


def test_the_demo_shares_nothing_with_a_real_installation(load, tmp_path):
    real = load(
        DATABASE_URL="postgres://localhost/real",
        REDIS_URL="redis://localhost",
        TONGIST_SIGNING_KEY="11" * 32,
        TONGIST_SECRET_KEY="real-key-" * 7,
    )
    isolate_demo()
    demo = runpy.run_path(tongist.settings.__file__)
    assert (demo["DEMO"], demo["EMBEDDED"], demo["SIGNING_KEY"]) == (True, True, "")
    assert demo["DATABASES"]["default"]["NAME"] == str(tmp_path / "data" / "demo" / "tongist.sqlite3")
    assert demo["SECRET_KEY"] != real["SECRET_KEY"]
    assert demo["SESSION_COOKIE_NAME"] != real["SESSION_COOKIE_NAME"]
