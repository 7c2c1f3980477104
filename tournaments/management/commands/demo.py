import json
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser
from django.urls import reverse

from tongist.core.serving import serve
from tournaments.demo import cup
from tournaments.demo.club_site import ClubSite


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
        settings.WEBHOOK_PRIVATE_HOSTS = {*settings.WEBHOOK_PRIVATE_HOSTS, "127.0.0.1"}  # For `ClubSite`.
        serve("127.0.0.1", port, announce=self.announce)

    def announce(self, url: str) -> None:
        def page(name: str, *ids: object, **query: object) -> str:
            return url + reverse(name, args=ids, query=query)

        site = ClubSite()
        demo = cup.prepare(site.url + site.hook_path)
        password, token, tournament, game, move, dispute, *_ = demo
        site.embed = page("tournaments:embed_standings", tournament.id)
        curl = f"curl -H 'Authorization: Bearer {token}'"
        game_url = f"{url}/api/v1/games/{game.id}/"
        lines = [
            f"{tournament} is under way. Ctrl-C stops the demo, and the next run carries on.",
            "",
            f"Play now:   {page('demo_seat', key=cup.seat_key())}",
            "",
            f"Weekly:     {page('tournaments:fixtures', demo.weekly.id)}",
            f"Projector:  {page('tournaments:projector', demo.night.id)}",
            f"Guest slip: {page('tournaments:private_link', key=demo.slip_key)}",
            f"Review:     {page('games:replay', dispute.game_id)}",
            f"Club site:  {site.url}/",
            f"Español:    {page('tournaments:tournament', tournament.id, language='es')}",
            f"Filipino:   {page('tournaments:tournament', tournament.id, language='fil')}",
            "",
            f"Admin:      {page('admin:tournaments_tournament_change', tournament.id)}",
            f"Dispute:    {page('admin:dispute', dispute.id)}",
            f"Webhook:    {page('admin:webhook', tournament.league_id, demo.webhook.id)}",
            f"Username:   {cup.ORGANISER}",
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
