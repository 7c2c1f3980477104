from argparse import ArgumentParser
from typing import Any
from uuid import UUID

from django.core.management.base import BaseCommand, CommandError
from tqdm import tqdm

from tongist.core.db.preparation import require_migrated
from tournaments.models import League
from tournaments.services.audit.walk import Audit


class Command(BaseCommand):
    help = "Checks the database against its events, and names each row at fault. Safe while the server runs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--league", type=UUID, metavar="LEAGUE_ID", help="default: the whole database")

    def handle(self, *args: Any, league: UUID | None, **options: Any) -> None:
        # Not `prepare_database`, which would put back the very triggers that are to be checked.
        require_migrated()
        chosen = League.objects.filter(id=league).first() if league else None
        if league and chosen is None:
            raise CommandError(f"There is no league with the id {league}.")
        audit, faults = Audit(chosen), 0
        with tqdm(audit.steps(), "Auditing", audit.total, leave=False, unit=" rows", disable=None) as steps:
            for findings in steps:
                for finding in findings:
                    steps.clear()
                    self.stdout.write(finding)
                faults += len(findings)
        counts = " ".join(f"{name}s: {count}." for name, count in audit.counts.items())
        self.stdout.write(f"Checked. {counts}")
        if faults:
            raise CommandError(f"Faults found: {faults}.")
        self.stdout.write("No faults found.")
