import sys
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from tournaments.audit import verify


class Command(BaseCommand):
    """Lists `verify` among the commands. `tongist.cli` starts it directly, without loading Django."""

    help = verify.HELP
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        verify.add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        if status := verify.run(
            options["file"], options["receipt"], options["public_key"], as_json=options["json"]
        ):
            sys.exit(status)
