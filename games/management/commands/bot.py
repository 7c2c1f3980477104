from typing import Any

from django.core.management import BaseCommand, CommandParser

from tongist.client import command


class Command(BaseCommand):
    """Lists `bot` among the commands. `tongist.cli` runs it without loading Django."""

    help = command.HELP
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        command.add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        command.run(*(options[name] for name in ("url", "token", "strategy", "until_idle", "receipts")))
