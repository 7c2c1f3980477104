"""What Compose itself reads in the compose file. No container is run."""

import pytest

from tests.deploy.files import program


@pytest.mark.parametrize(
    "name",
    ["TONGIST_URL", "TONGIST_SIGNING_KEY", "TONGIST_SECRET_KEY", "POSTGRES_PASSWORD", "REDIS_PASSWORD"],
)
def test_a_missing_setting_stops_compose_by_name(files, name):
    files.make_env().edit(".env", f"{name}={files.settings()[name]}", f"{name}=")
    result = files.run(program("docker-compose"), "config")
    assert result.returncode != 0
    assert f"{name} is missing a value: run ./make-env" in result.stderr


def test_with_no_settings_compose_says_how_to_make_them(files):
    assert "run ./make-env" in files.run(program("docker-compose"), "config").stderr


def test_a_misspelt_key_is_caught(files):
    files.make_env().edit("compose.yaml", "healthcheck:", "helthcheck:")
    result = files.run(program("docker-compose"), "config")
    assert result.returncode != 0
    assert "helthcheck" in result.stderr


def test_only_the_proxy_is_published_and_only_its_network_is_believed(files):
    compose = files.make_env().compose()
    services = compose["services"]
    assert [name for name in services if "ports" in services[name]] == ["caddy"]
    assert {name for name in services if "proxy" in services[name]["networks"]} == {"caddy", "web"}
    assert list(services["caddy"]["networks"]) == ["proxy"]
    (network,) = compose["networks"]["proxy"]["ipam"]["config"]
    assert services["web"]["environment"]["TONGIST_TRUSTED_PROXIES"] == network["subnet"]


def test_the_processes_share_their_settings_follow_the_migration_and_come_back(files):
    files.make_env().edit(".env", "# TONGIST_MAIL_FROM", "TONGIST_MAIL_FROM")
    services = files.compose()["services"]
    migrate = services.pop("migrate")
    assert migrate["restart"] == "no"
    assert migrate["environment"]["TONGIST_MAIL_FROM"] == "Card club <cards@example.org>"
    for name in ("web", "worker", "beat"):
        assert services[name]["environment"] == migrate["environment"]
        assert services[name]["depends_on"]["migrate"]["condition"] == "service_completed_successfully"
        assert "container_name" not in services[name]  # It would forbid --scale.
    assert {service["restart"] for service in services.values()} == {"unless-stopped"}
