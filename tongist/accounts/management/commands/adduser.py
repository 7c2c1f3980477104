from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from tongist.accounts import services
from tongist.core.db.preparation import prepare_database
from tongist.core.problems import Problem


class Command(BaseCommand):
    help = "Creates accounts, all or none, and prints one line for each: NAME TOKEN."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("names", nargs="+", metavar="NAME", help="a username, with no spaces")
        parser.add_argument(
            "--organiser", action="store_true", help="let them run tournaments and use the admin"
        )

    def handle(self, *args: str, names: list[str], organiser: bool, **options: Any) -> None:
        prepare_database()
        try:
            tokens = services.create_accounts_with_tokens(names, organiser)
        except Problem as problem:
            raise CommandError(f"No account was created. {problem}") from None
        for user, text in tokens.items():
            self.stdout.write(f"{user.username} {text}")
