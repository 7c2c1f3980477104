from tests.deploy.files import URL


def validate(files, caddy):
    return files.run(caddy, "validate", "--config", "Caddyfile", TONGIST_URL=URL)


def test_caddy_accepts_it(files, caddy):
    result = validate(files, caddy)
    assert result.returncode == 0, result.stderr


def test_a_misspelt_option_is_caught(files, caddy):
    files.edit("Caddyfile", "lb_policy", "lb_polisy")
    result = validate(files, caddy)
    assert result.returncode != 0
    assert "lb_polisy" in result.stderr
