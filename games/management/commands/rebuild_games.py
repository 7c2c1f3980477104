from argparse import ArgumentParser
from typing import Any
from uuid import UUID

from django.core.management.base import BaseCommand, CommandError

from games.models import Game
from games.services.rebuilding import rebuild
from tongist.core.db.preparation import prepare_database
from tongist.core.problems import Problem


class Command(BaseCommand):
    help = "Rebuilds each game's summary and seats from its events. Safe while the server runs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("games", nargs="*", type=UUID, metavar="GAME_ID", help="default: every game")

    def handle(self, *args: Any, games: list[UUID], **options: Any) -> None:
        prepare_database()
        game_ids = games or list(Game.objects.order_by("id").values_list("id", flat=True))
        mended = failed = 0
        for game_id in game_ids:
            try:
                changes = rebuild(game_id)
            except Problem as problem:
                failed += 1
                self.stderr.write(f"{game_id}: {problem}")
                continue
            if changes:
                mended += 1
                self.stdout.write(f"{game_id}: mended {', '.join(changes)}")
        self.stdout.write(f"Games replayed: {len(game_ids) - failed}. Mended: {mended}.")
        if failed:
            raise CommandError(f"Games that could not be replayed, and were left as they are: {failed}.")
