from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from tongist.accounts.management.naming import account_named
from tongist.accounts.services.erasure import erase
from tongist.core.db.preparation import prepare_database
from tongist.core.problems import Problem


class Command(BaseCommand):
    help = "Erases an account's names, address and words for good. Its results stay, under a neutral name."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME", help="the account's username")
        parser.add_argument("--yes", action="store_true", help="confirms it")

    def handle(self, *args: str, name: str, yes: bool, **options: Any) -> None:
        prepare_database()
        account = account_named(name)
        if not yes:
            raise CommandError(
                f"Erasing {account} resigns its open games, withdraws its entries and cannot be undone. "
                "To go ahead, add --yes."
            )
        try:
            erased = erase(account, account)
        except Problem as problem:
            raise CommandError(problem.detail) from None
        self.stdout.write(f"Erased. Its results stay as {erased}.")
