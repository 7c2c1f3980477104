from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from tongist.accounts import services
from tongist.accounts.models import User
from tongist.core.db.preparation import prepare_database
from tongist.core.problems import Problem


class Command(BaseCommand):
    help = "Prints a single-use link that sets an account's password. It starts with TONGIST_URL."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME", help="the account's username")

    def handle(self, *args: str, name: str, **options: Any) -> None:
        prepare_database()
        user = User.objects.named(name).first()
        if user is None:
            raise CommandError(f"No account is named {name!r}. Create it with adduser.")
        try:
            self.stdout.write(services.make_login_link(user, settings.PUBLIC_URL))
        except Problem as problem:
            raise CommandError(problem.detail) from None
