"""What an answer may not hold, and for whom."""

import re

from django.conf import settings

from games.models import Game
from tests.access.roles import EVERYONE, INSIDERS, NAMED, NOBODY, ORGANISERS, PLAYER, STAFF, SUPERUSER
from tests.access.world import INVITED_EMAIL, WEBHOOK_KEY
from tongist.accounts.models import LoginLink, Token, User
from tournaments.models import Webhook

# Not after % or -, where an address or a random key could spell one.
CARD = re.compile(
    r"(?<![\w%-])(?:10|[2-9JQKA])[CDHS](?![\w-])|\w[♣♦♥♠]|\w+ of (?:Clubs|Diamonds|Hearts|Spades)"
)
FRONT_PAGE_PICTURE = {"AH", "QC", "2S"}


class Secrets:
    def __init__(self, world):
        self.hand = world.hand_of("player")
        nobodys = [
            *Game.objects.filter(ended_at=None).values_list("secret", flat=True),
            *User.objects.values_list("password", flat=True),
            *Token.objects.values_list("digest", flat=True),
            *LoginLink.objects.values_list("digest", flat=True),
            *world.tokens.values(),
            *world.sessions.values(),
            settings.METRICS_TOKEN,
            WEBHOOK_KEY,
            *Webhook.objects.values_list("secret", flat=True),
        ]
        self.readers = {
            **dict.fromkeys(nobodys, NOBODY),
            **{account.email: SUPERUSER | {person} for person, account in world.accounts.items()},
            INVITED_EMAIL: ORGANISERS | SUPERUSER,
            **dict.fromkeys(["=Complaint ", "=Comment ", "=Ruling "], STAFF | PLAYER | NAMED),
            **dict.fromkeys(["=Fine ", "=Grievance ", "=Verdict "], STAFF | PLAYER),
        }
        # The walk logs in to this account with its password or its link, whoever is walking.
        self.readers[world.accounts["spare"].email] = EVERYONE
        kinds = ("League", "Season", "Division", "Cup", "Entry", "Team", "Subject", "News")
        self.private = {f"={kind} ": INSIDERS | NAMED for kind in kinds} | {"Rivals": {"rival"}}

    def leaks(self, row, role, is_public, visit):
        readers = self.readers if is_public else self.readers | self.private
        text = f"{visit.text} {visit.response.headers}"
        found = [secret for secret, who in readers.items() if role not in who and secret in text]
        if not (row.open_cards and visit.status < 400):
            known = self.hand if role in PLAYER else FRONT_PAGE_PICTURE if row.address == "/" else set()
            found += sorted(set(CARD.findall(visit.text)) - known)
        return found
