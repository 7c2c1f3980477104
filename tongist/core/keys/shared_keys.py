"""Keeps a host from joining a database with keys of its own, whose signatures the others would not know."""

import logging

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.utils.crypto import salted_hmac

from tongist.core.db.transactions import write_transaction
from tongist.core.keys import signing
from tongist.core.models import SharedKeys

logger = logging.getLogger(__name__)

THE_ROW = 1


def agree_on_keys() -> None:
    """The first host to start records its keys. Every later one must hold them, or their successors."""
    recorded = SharedKeys.objects.filter(pk=THE_ROW).first()
    if recorded and not signing.has_key() and recorded.public_key not in settings.RETIRED_PUBLIC_KEYS:
        raise _other_signing_key(recorded)
    own = {
        "public_key": signing.public_key(),
        "secret_key_digest": salted_hmac("tongist.shared_keys", "", algorithm="sha256").hexdigest(),
    }
    with write_transaction():
        recorded, _ = SharedKeys.objects.select_for_update().get_or_create(pk=THE_ROW, defaults=own)
        if recorded.public_key not in signing.public_keys():
            raise _other_signing_key(recorded)
        if recorded.secret_key_digest != own["secret_key_digest"]:
            _allow_new_secret_key()
        SharedKeys.objects.filter(pk=THE_ROW).exclude(**own).update(**own)


def _other_signing_key(recorded: SharedKeys) -> ImproperlyConfigured:
    return ImproperlyConfigured(
        f"This database is signed with a key that this host lacks. Set TONGIST_SIGNING_KEY to it, or put "
        f"its {signing.KEY_FILE} in {settings.DATA_DIR}. If it is lost for good, add its public half, "
        f"{recorded.public_key}, to TONGIST_RETIRED_PUBLIC_KEYS."
    )


def _allow_new_secret_key() -> None:
    """One that was set is a deliberate change, and an embedded server has no other host to disagree with."""
    if not (settings.CONFIGURED_SECRET_KEY or settings.EMBEDDED):
        raise ImproperlyConfigured(
            "Another host on this database has another secret key. "
            "Give every host the same TONGIST_SECRET_KEY."
        )
    logger.warning("TONGIST_SECRET_KEY has changed, so everyone must log in again. Every host needs it.")
