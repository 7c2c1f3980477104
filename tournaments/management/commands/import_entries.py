import io
import sys
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError, CommandParser

from tongist.core.db.preparation import prepare_database
from tongist.core.problems import Problem
from tournaments.models import Role, Tournament
from tournaments.roster.values import MAX_BYTES
from tournaments.services.entries import roster


class Command(BaseCommand):
    help = "Imports a roster, all or nothing, as the league's first owner. Prints each entry's name."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("id", metavar="TOURNAMENT_ID")
        parser.add_argument("file", metavar="FILE", type=Path, help="CSV, TSV, xlsx, xls or ods")

    def handle(self, *args: str, id: str, file: Path, **options: Any) -> None:
        try:
            with file.open("rb") as opened:
                data = opened.read(MAX_BYTES + 1)
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from None
        prepare_database()
        try:
            tournament = Tournament.objects.get(id=id.strip())
        except (Tournament.DoesNotExist, ValidationError):
            raise CommandError(
                f"No tournament has the id {id!r}. It is in its address in the admin."
            ) from None
        owner = tournament.league.staff.filter(role=Role.OWNER).earliest("account__date_joined").account
        try:
            plan = roster.import_roster(owner, tournament, data)
        except Problem as problem:
            raise CommandError(f"Nothing was imported.\n{problem.detail}") from None
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # Names are in any script, whatever the locale.
        for candidate in plan.candidates:
            self.stdout.write(candidate.name)
        if options["verbosity"]:
            self.stderr.write("\n".join([*plan.notes, plan.summary]), style_func=str)
