from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from tongist.core.backup.restoring import restoring
from tournaments.management.recovering import add_options, recover


class Command(BaseCommand):
    help = "Puts a backup in place, and replays its unfinished games with new cards. Stop the server first."
    requires_system_checks = ()  # They must not generate a key before the backup's are in place.

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--replace", action="store_true", help="move the data that is there aside")
        add_options(parser)

    def handle(self, *args: Any, file: Path, replace: bool, **options: Any) -> None:
        with restoring(file.expanduser(), replace=replace) as told:
            told += recover(options)
        self.stdout.write("\n".join(told))
