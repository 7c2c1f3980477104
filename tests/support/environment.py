"""The environment variables that steer the tests, and those that must not reach them."""

import os

DATABASE = os.environ.get("TONGIST_TEST_DATABASE") or "sqlite"
if DATABASE not in ("sqlite", "postgresql"):
    raise SystemExit(f"TONGIST_TEST_DATABASE must be 'sqlite' or 'postgresql', not {DATABASE!r}.")
ON_POSTGRESQL = DATABASE == "postgresql"


def is_installation_variable(name):
    if name.startswith("TONGIST_TEST_"):
        return False
    return name in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL") or name.startswith(
        ("TONGIST_", "CELERY_", "PG")
    )


def clean_environment(**variables):
    """An environment for a subprocess, with no settings but these."""
    kept = {name: value for name, value in os.environ.items() if not is_installation_variable(name)}
    kept.pop("DJANGO_SETTINGS_MODULE", None)
    kept.pop(
        "PYTHONDONTWRITEBYTECODE", None
    )  # Otherwise each of hundreds of processes compiles Tongist anew.
    return kept | {name: str(value) for name, value in variables.items()}
