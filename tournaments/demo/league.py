"""The demo's league, with its looks, its webhook, and two tournaments that run themselves."""

from contextlib import suppress
from datetime import timedelta
from io import BytesIO

from django.utils import timezone
from PIL import Image, ImageDraw

from tongist.accounts.models import User
from tongist.core.problems import Invalid
from tournaments import access
from tournaments.models import League, Tournament, Webhook
from tournaments.presets import PRESETS
from tournaments.services.entries import entries, private_links, walk_ins
from tournaments.services.leagues import leagues, logo_files, logos
from tournaments.services.lifecycle import running, setup
from tournaments.services.webhooks import managing

COLOUR = "#7a1f3d"
REGULARS = ["Åsa", "Ben", "Cleo", "Dev", "Eli", "Gus", "Hugo", "Mia"]
WEEKLY, NIGHT = "Demo Weekly", "Demo Night"


def league_of(organiser: User) -> League:
    if league := access.leagues_staffed_by(organiser).first():
        return league
    league = leagues.create_league(organiser, name="Demo League", colour=COLOUR)
    return logos.set_logo(organiser, league, _logo())


def post_to(organiser: User, league: League, url: str) -> Webhook:
    """The receiver has a new port in each run, and remembers nothing, so it is sent a test."""
    if webhook := league.webhooks.filter(url__startswith="http://127.0.0.1:").first():
        webhook = managing.change(organiser, webhook, active=True, url=url)
    else:
        webhook = managing.create(organiser, league, Webhook.Style.DISCORD, url=url)
    managing.send_test(organiser, webhook)
    return webhook


def numbered(name: str) -> str:
    return f"{name} {Tournament.objects.filter(name__startswith=name).count() + 1}"


def under_way(name: str) -> Tournament | None:
    return Tournament.objects.filter(name__startswith=name, status=Tournament.Status.RUNNING).first()


def start_weekly(organiser: User, league: League, players: list[User]) -> Tournament:
    weekly = setup.create_tournament(
        organiser,
        league=league,
        name=numbered(WEEKLY),
        rules={"max_rounds": 2},
        stages=[{"format": "round_robin", "table_size": 2}],
        first_round_at=timezone.now() + timedelta(minutes=1),
        **PRESETS["arranged-league"].settings,
    )
    entries.enter(organiser, weekly, [entries.Newcomer(player) for player in players])
    return running.start(organiser, weekly)


def start_night(organiser: User, league: League) -> Tournament:
    """With no clock on its rounds, so that it waits for you."""
    preset = PRESETS["club-night"]
    settings = {**preset.settings, "round_seconds": None}
    night = setup.create_tournament(
        organiser, league=league, name=numbered(NIGHT), stages=preset.stages, **settings
    )
    for name in REGULARS:
        with suppress(Invalid):  # They may have taken up an account since the last one.
            walk_ins.walk_in(night, name, code=walk_ins.door_code(night), returning=True)
    return running.start(organiser, night)


def slip_key(organiser: User, night: Tournament) -> str | None:
    links = private_links.links_of(private_links.entries_with_slips(organiser, night))
    return next((link.key for link in links if link.key), None)


def _logo() -> logo_files.Png:
    picture, file = Image.new("RGB", (200, 200), COLOUR), BytesIO()
    ImageDraw.Draw(picture).polygon([(100, 25), (160, 100), (100, 175), (40, 100)], "white")
    picture.save(file, "PNG")
    return logo_files.read(file.getvalue())
