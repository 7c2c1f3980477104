import re

import pytest

from tests.deploy.files import URL

SECRETS = (
    "TONGIST_SIGNING_KEY",
    "TONGIST_SECRET_KEY",
    "TONGIST_METRICS_TOKEN",
    "POSTGRES_PASSWORD",
    "REDIS_PASSWORD",
)


def test_every_secret_is_new_and_private(files):
    files.make_env().output("./make-env", URL, "other.env")
    secrets = {files.settings(name)[secret] for name in (".env", "other.env") for secret in SECRETS}
    assert len(secrets) == 2 * len(SECRETS)
    assert all(re.fullmatch("[0-9a-f]{64}", secret) for secret in secrets)
    assert all(files.settings().values())
    assert (files.folder / ".env").stat().st_mode & 0o777 == 0o600


def test_keys_are_never_overwritten(files):
    before = files.make_env().settings()
    result = files.run("./make-env", URL)
    assert result.returncode == 1
    assert "already exists" in result.stderr
    assert files.settings() == before


@pytest.mark.parametrize("typed", ["cards.example.org", "HTTPS://Cards.Example.org/"])
def test_an_address_is_taken_as_people_type_it(files, typed):
    files.output("./make-env", typed)
    assert files.settings()["TONGIST_URL"] == URL


@pytest.mark.parametrize(
    "typed", ["", "http://cards.example.org", f"{URL}/play", f"{URL}:8443", "a b", "a\nb"]
)
def test_an_address_that_the_proxy_would_not_serve_is_refused(files, typed):
    result = files.run("./make-env", typed)
    assert result.returncode == 1
    assert "must look like" in result.stderr
    assert not (files.folder / ".env").exists()
