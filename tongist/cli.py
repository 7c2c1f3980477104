"""The `tongist` command: Django's management commands, with this project's settings."""

import os
import sys
from importlib import import_module

# These must start at once, wherever Django could not.
WITHOUT_DJANGO = {
    "arena": "games.arena.command",
    "bot": "tongist.client.command",
    "fair_play": "tournaments.audit.fair_play",
    "verify": "tournaments.audit.verify",
}
# What ties a process to a real installation, and so must not reach the demo.
INSTALLATION_VARIABLES = (
    "DATABASE_URL",
    "REDIS_URL",
    "EMAIL_URL",
    "TONGIST_SIGNING_KEY",
    "TONGIST_RETIRED_PUBLIC_KEYS",
    "TONGIST_SECRET_KEY",
    "TONGIST_URL",
    "TONGIST_ALLOWED_HOSTS",
    "TONGIST_OIDC_ISSUER",
    "TONGIST_OIDC_CLIENT_ID",
    "TONGIST_OIDC_CLIENT_SECRET",
)


def main() -> None:
    try:
        if module := WITHOUT_DJANGO.get("".join(sys.argv[1:2])):
            sys.exit(import_module(module).main(sys.argv[2:]))
        run_django()
    except KeyboardInterrupt:
        sys.exit(130)


def run_django() -> None:
    from django.conf import settings
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line
    from django.db import OperationalError, ProgrammingError

    # Not setdefault: a shell that is set up for another Django project must not redirect this one.
    os.environ["DJANGO_SETTINGS_MODULE"] = "tongist.settings"
    if sys.argv[1:2] == ["demo"]:
        isolate_demo()
    try:
        settings.INSTALLED_APPS  # noqa: B018 - loads the settings, so that a bad one is reported here
        execute_from_command_line(sys.argv)
    except ImproperlyConfigured as error:
        sys.exit(f"Error: {error}")
    except (OperationalError, ProgrammingError) as error:  # From Django's own commands, such as `migrate`.
        if "--traceback" in sys.argv:
            raise
        cause = str(error).partition("\n")[0]
        sys.exit(f"Error: Cannot use the database: {cause}. Check DATABASE_URL and TONGIST_DATA_DIR.")


def isolate_demo() -> None:
    from tongist.core.environment import data_dir

    for name in INSTALLATION_VARIABLES:
        os.environ.pop(name, None)
    os.environ["TONGIST_DATA_DIR"] = str(data_dir() / "demo")
    os.environ["TONGIST_DEMO"] = "on"
