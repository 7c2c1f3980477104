from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand

from tongist.core.backup.moving import move_to_postgresql


class Command(BaseCommand):
    help = "Copies the SQLite database into the empty PostgreSQL one at DATABASE_URL. Stop the server first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="default: the data folder's")

    def handle(self, *args: Any, file: Path | None, **options: Any) -> None:
        count, renamed = move_to_postgresql(file or settings.DATA_DIR / "tongist.sqlite3")
        self.stdout.write(f"Moved to PostgreSQL. Rows: {count}. Games in play carry on.")
        self.stdout.write(f"The SQLite file is now {renamed}. Delete it once all is well.")
        self.stdout.write("Keep the data folder's keys, and start the server with this DATABASE_URL.")
