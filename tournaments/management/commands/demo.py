import json
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser
from django.urls import reverse

from tongist.core.serving import serve
from tournaments import demo


class Command(BaseCommand):
    help = "Serve a demo, from a data folder of its own: bots play a tournament, and one seat waits for you."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument(
            "--pace", type=float, default=settings.BOT_PACE, help="Seconds between the bots' moves."
        )

    def handle(self, *args: Any, port: int, pace: float, **options: Any) -> None:
        if not settings.DEMO:
            raise CommandError("Run this as `tongist demo`, which keeps it away from real data.")
        if not 0 <= pace <= 3600:
            raise CommandError("--pace takes a number of seconds from 0 to 3600.")
        settings.BOT_PACE = pace  # The demo's worker runs in this process.
        serve("127.0.0.1", port, announce=self.announce)

    def announce(self, url: str) -> None:
        password, token, tournament, game, move, dispute = demo.prepare()
        curl = f"curl -H 'Authorization: Bearer {token}'"
        game_url = f"{url}/api/v1/games/{game.id}/"
        lines = [
            f"{tournament} is under way. Ctrl-C stops the demo, and the next run carries on.",
            "",
            f"Play now:   {url}{reverse('demo_seat')}?key={demo.seat_key()}",
            "",
            f"Admin:      {url}{reverse('admin:tournaments_tournament_change', args=[tournament.id])}",
            f"Dispute:    {url}{reverse('admin:dispute', args=[dispute.id])}",
            f"Username:   {demo.ORGANISER}",
            f"Password:   {password}",
            f"API docs:   {url}/api/v1/docs/",
            f"Your token: {token}",
            "",
        ]
        if move:
            post = f"-H 'Content-Type: application/json' -d '{json.dumps(move)}'"
            lines += ["Or play from a shell. Paste this move:", f"  {curl} {post} {game_url}moves/", ""]
        lines += ["See your hand, and the moves that you can post next:", f"  {curl} {game_url}"]
        lines += ["", "Find your next table:", f"  {curl} {url}/api/v1/games/"]
        self.stdout.write("\n".join(lines))
