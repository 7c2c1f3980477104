from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandParser

from tongist.accounts.services import first_organiser_link
from tongist.core.serving import serve


class Command(BaseCommand):
    help = "Serve Tongist. With no REDIS_URL, also migrate and run the worker and scheduler in this process."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other machines connect.")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--workers", type=int, default=1, help="Web processes. Above 1 needs REDIS_URL.")

    def handle(self, *args: Any, **options: Any) -> None:
        serve(options["host"], options["port"], options["workers"], announce=self.announce)

    def announce(self, url: str) -> None:
        self.stdout.write(f"Tongist is at {url}/ and its admin at {url}/admin/. Ctrl-C stops it.")
        self.stdout.write(f"Data folder: {settings.DATA_DIR}")
        if not settings.EMBEDDED:
            self.stdout.write("It also needs `celery -A tongist worker` and `celery -A tongist beat`.")
        if link := first_organiser_link(url):
            self.stdout.write(f"Set up the first organiser with this single-use link:\n{link}")
