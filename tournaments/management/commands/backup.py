from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from tongist.core.backup.making import make_backup


class Command(BaseCommand):
    help = "Writes the database and the keys to one file. Safe while the server runs."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", metavar="PATH", help="a new file, or a folder to put a dated one in")

    def handle(self, *args: Any, path: str, **options: Any) -> None:
        file = make_backup(path)
        self.stdout.write(f"Wrote {file}")
        self.stdout.write("It holds the keys and every hand in play. Keep it private, on another machine.")
