from argparse import ArgumentParser
from typing import Any
from uuid import UUID

from django.core.management.base import BaseCommand, CommandError

from tongist.core.db.preparation import prepare_database
from tongist.core.problems import Problem
from tournaments.models import Tournament
from tournaments.services.lifecycle.rebuilding import rebuild


class Command(BaseCommand):
    help = "Rebuilds each tournament's rows from its log. Safe while the server runs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("ids", nargs="*", type=UUID, metavar="TOURNAMENT_ID", help="default: every one")

    def handle(self, *args: Any, ids: list[UUID], **options: Any) -> None:
        prepare_database()
        stored = list(Tournament.objects.order_by("id").values_list("id", flat=True))
        if unknown := set(ids).difference(stored):
            raise CommandError(f"There is no tournament {min(unknown)}.")
        mended = failed = 0
        for id_ in ids or stored:
            try:
                changes = rebuild(id_)
            except Problem as problem:
                failed += 1
                self.stderr.write(f"{id_}: {problem}")
                continue
            mended += bool(changes)
            for change in changes:
                self.stdout.write(f"{id_}: mended {change}")
        self.stdout.write(f"Tournaments folded: {len(ids or stored) - failed}. Mended: {mended}.")
        if failed:
            raise CommandError(f"Tournaments that could not be rebuilt, and were left as they are: {failed}.")
