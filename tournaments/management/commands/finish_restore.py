from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError, call_command

from tongist.core.backup import targets
from tongist.core.backup.disk import explaining
from tongist.core.db.versions import refuse_newer_database
from tongist.core.keys.shared_keys import agree_on_keys
from tournaments.management.recovering import add_options, recover


class Command(BaseCommand):
    help = (
        "For a database that was put back by other means than `restore`, such as pg_restore: upgrades it, "
        "and replays its unfinished games with new cards. Run it before any server starts."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_options(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        with explaining("The restore is not finished"), targets.alone():
            if not targets.holds_data():
                raise CommandError("The database is empty. Check TONGIST_DATA_DIR and DATABASE_URL.")
            refuse_newer_database()
            call_command("migrate", interactive=False, verbosity=0)
            agree_on_keys()
            told = recover(options)
        self.stdout.write("\n".join(told))
