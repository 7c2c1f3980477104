from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError, CommandParser

from tongist.core.db.preparation import prepare_database
from tournaments.models import League
from tournaments.services.leagues import ratings


class Command(BaseCommand):
    help = "Works a league's ratings out again from its finished games."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("league", metavar="LEAGUE_ID", nargs="?", help="every league, if not given")

    def handle(self, *args: str, league: str | None, **options: Any) -> None:
        prepare_database()
        try:
            leagues = [League.objects.get(id=league.strip())] if league else list(League.objects.all())
        except (League.DoesNotExist, ValidationError):
            raise CommandError(f"No league has the id {league!r}.") from None
        for each in leagues:
            self.stdout.write(f"{each}: {ratings.rebuild(None, each)} games rated")
