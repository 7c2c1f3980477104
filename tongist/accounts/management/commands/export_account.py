import os
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from tongist.accounts.management.naming import account_named
from tongist.accounts.services.export import write_export
from tongist.core.db.preparation import prepare_database


class Command(BaseCommand):
    help = "Writes everything that is held about an account to a new JSON file, which only you can read."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME", help="the account's username")
        parser.add_argument("path", metavar="FILE", help="a file that does not exist yet")

    def handle(self, *args: str, name: str, path: str, **options: Any) -> None:
        prepare_database()
        account = account_named(name)
        try:
            with open(path, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                write_export(account, file)
        except OSError as error:
            raise CommandError(f"Cannot write {path}: {error.strerror}.") from None
        self.stdout.write(f"Wrote {path}")
