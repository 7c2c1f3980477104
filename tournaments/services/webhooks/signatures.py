"""Secrets and headers, as Standard Webhooks has them."""

import base64
import hmac
import secrets

from django.utils import timezone

PREFIX = "whsec_"


def new_secret() -> str:
    return PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


def headers(secret: str, message_id: str, body: bytes) -> dict[str, str]:
    """The time is that of this attempt, since receivers refuse an old one."""
    now = int(timezone.now().timestamp())
    key = base64.b64decode(secret.removeprefix(PREFIX))
    digest = hmac.digest(key, f"{message_id}.{now}.".encode() + body, "sha256")
    return {
        "webhook-id": message_id,
        "webhook-timestamp": str(now),
        "webhook-signature": f"v1,{base64.b64encode(digest).decode()}",
    }
