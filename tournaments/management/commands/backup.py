from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from tongist.core.backup.making import delete_older, is_folder, make_backup


class Command(BaseCommand):
    help = "Writes the database and the keys to one file. Safe while the server runs."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", metavar="PATH", help="a new file, or a folder to put a dated one in")
        parser.add_argument(
            "--keep", type=int, metavar="N", help="then delete all but the folder's last N dated backups"
        )

    def handle(self, *args: Any, path: str, keep: int | None, **options: Any) -> None:
        if keep is not None and keep < 1:
            raise CommandError("--keep must be at least 1, which keeps only the new backup.")
        if keep and not is_folder(path):
            raise CommandError(f"--keep needs a folder, and {path} is not one. End it with a slash.")
        file = make_backup(path)
        self.stdout.write(f"Wrote {file}")
        self.stdout.write("It holds the keys and every hand in play. Keep it private, on another machine.")
        for older in delete_older(file, keep) if keep else []:
            self.stdout.write(f"Deleted {older}")
