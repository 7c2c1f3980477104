from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand

from tongist.core.keys import signing

BY_HAND = """\
The key comes from TONGIST_SIGNING_KEY, so nothing has been changed. To rotate it:

1. Set this on every host and restart each, so that all of them know both keys:
   TONGIST_RETIRED_PUBLIC_KEYS={known}

2. Then set this on every host and restart each again. Keep it secret:
   TONGIST_SIGNING_KEY={private}
"""


class Command(BaseCommand):
    help = "Replaces the signing key. Running servers take it up at once, and old signatures still verify."

    def handle(self, *args: Any, **options: Any) -> None:
        if settings.SIGNING_KEY:
            private, public = signing.new_key()
            self.stdout.write(
                BY_HAND.format(known=",".join([public, *signing.public_keys()]), private=private)
            )
            return
        old, new = signing.rotate()
        self.stdout.write(f"Now signing with: {new}\nRetired: {old}")
        self.stdout.write(f"Back up {signing.KEY_FILE} and {signing.RETIRED_FILE} in {settings.DATA_DIR}.")
