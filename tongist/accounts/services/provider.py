"""Talking to the OpenID Connect provider. Nothing of it is kept, so new keys and addresses work at once."""

import logging
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urlsplit

from django.conf import settings
from django.utils.translation import gettext as _

from tongist.core.problems import Problem

logger = logging.getLogger(__name__)

SCOPE = "openid profile email"
MAX_SUBJECT_LENGTH = 255
# For all the requests of one step. Each also has a timeout, but that covers no lookup and no trickle.
PATIENCE_SECONDS = 5.0
# After a wait in vain, so that those who queued behind it do not each wait as long.
REST_SECONDS = 10.0
CLOCKS_DIFFER_SECONDS = 60

T = TypeVar("T")
_threads = ThreadPoolExecutor(8, thread_name_prefix="openid")
_rests_until = 0.0


class Secrets(NamedTuple):
    """What ties the provider's answer to the browser that asked."""

    state: str
    nonce: str
    code_verifier: str


class Person(NamedTuple):
    subject: str
    claims: Mapping[str, Any]

    def says(self, claim: str) -> str:
        """Empty unless it is one line of text."""
        value = self.claims.get(claim)
        text = " ".join(value.split()) if isinstance(value, str) else ""
        return text if text.replace("\u200c", "").replace("\u200d", "").isprintable() else ""


class _Unfit(Exception):
    """An answer that cannot be used. Its words are ours, and so may be logged."""


def name() -> str:
    """Empty if there is no provider."""
    return settings.OIDC.get("name", "")


def address_to_visit(callback: str, secrets: Secrets) -> str:
    return _ask(lambda: str(_client().create_authorization_url(callback, **secrets._asdict())["url"]))


def person_for(code: str, callback: str, secrets: Secrets) -> Person:
    return _ask(lambda: _exchange(code, callback, secrets))


def refusal(error: str) -> Problem:
    """For the `error` that a browser came back with. Anyone can write that, so it is never shown."""
    if error == "access_denied":
        detail = _("The log-in was cancelled or refused at {provider}. Nothing was changed.")
        return Problem(403, "provider_denied", detail.format(provider=name()))
    logger.warning("The OpenID provider sent a browser back with the error %a.", error[:40])
    return _down() if error in ("temporarily_unavailable", "server_error") else _unusable()


def stale() -> Problem:
    detail = _(
        "This log-in was used already, took too long, or was begun in another browser. Start it again. "
        "Your browser must accept this site's cookies."
    )
    return Problem(400, "log_in_stale", detail)


def _down() -> Problem:
    detail = _("{provider} is not answering. Try again in a moment. Passwords still work.")
    return Problem(503, "provider_down", detail.format(provider=name()))


def _unusable() -> Problem:
    detail = _(
        "The answer from {provider} could not be accepted. If this lasts, tell whoever runs this server: "
        "the cause is in its log. Passwords still work."
    )
    return Problem(503, "provider_unusable", detail.format(provider=name()))


def _ask(question: Callable[[], T]) -> T:
    global _rests_until
    if time.monotonic() < _rests_until:
        raise _down()
    answer = _threads.submit(question)
    try:
        return answer.result(PATIENCE_SECONDS)
    except TimeoutError:
        answer.cancel()
        _rests_until = time.monotonic() + REST_SECONDS
        logger.warning("The OpenID provider did not answer within %g s.", PATIENCE_SECONDS)
        raise _down() from None
    except Exception as error:  # Another's server can send anything, and the libraries fail as it takes them.
        raise _problem_of(error) from None


def _problem_of(error: Exception) -> Problem:
    """The log never gets the provider's own description, which may quote a code or the client's secret."""
    status = getattr(getattr(error, "response", None), "status_code", None)
    code = str(getattr(error, "error", ""))[:40]
    cause = str(error) if isinstance(error, _Unfit) else f"{type(error).__name__} {status or code}".strip()
    if code in ("invalid_claim", "missing_claim"):  # These name the claim, and come from the library.
        cause += f": {getattr(error, 'description', '')}"
    logger.warning("A log-in through the OpenID provider failed: %a", cause)
    if code == "invalid_grant":
        return stale()
    is_down = isinstance(error, OSError) and not isinstance(error, ValueError) and (status or 500) >= 500
    return _down() if is_down else _unusable()


def _client() -> Any:
    # Imported here, as it would slow every start of a server that has no provider.
    from authlib.integrations.django_client import OAuth

    issuer = settings.OIDC["issuer"]
    client: Any = OAuth().register(
        "provider",
        client_id=settings.OIDC["client_id"],
        client_secret=settings.OIDC["client_secret"],
        server_metadata_url=f"{issuer}/.well-known/openid-configuration",
        # Longer than the patience, which thus ends every wait. This only frees the thread.
        client_kwargs={
            "scope": SCOPE,
            "code_challenge_method": "S256",
            "default_timeout": 2 * PATIENCE_SECONDS,
        },
    )
    about = client.load_server_metadata()
    if about["issuer"].rstrip("/") != issuer:
        raise _Unfit("It calls itself by another name than TONGIST_OIDC_ISSUER.")
    for endpoint in ("authorization_endpoint", "token_endpoint", "jwks_uri", "userinfo_endpoint"):
        if urlsplit(about.get(endpoint, issuer)).scheme not in ("https", urlsplit(issuer).scheme):
            raise _Unfit(f"Its {endpoint} is not https.")
    if "client_secret_basic" not in about.get(
        "token_endpoint_auth_methods_supported", ["client_secret_basic"]
    ):
        client.client_kwargs["token_endpoint_auth_method"] = "client_secret_post"
    return client


def _exchange(code: str, callback: str, secrets: Secrets) -> Person:
    client = _client()
    token = client.fetch_access_token(callback, code=code, code_verifier=secrets.code_verifier)
    expected = {"iss": client.server_metadata["issuer"], "aud": client.client_id, "nonce": secrets.nonce}
    options = {claim: {"essential": True, "value": value} for claim, value in expected.items()}
    claims = client.parse_id_token(token, secrets.nonce, options, leeway=CLOCKS_DIFFER_SECONDS)
    if claims is None:
        raise _Unfit("It sent no ID token.")
    subject = claims["sub"]
    if not (isinstance(subject, str) and subject.isprintable() and 0 < len(subject) <= MAX_SUBJECT_LENGTH):
        raise _Unfit(f"Its sub is not text of up to {MAX_SUBJECT_LENGTH} characters.")
    if "email" not in claims:  # Some tell of the person only when they are asked.
        with suppress(Exception):  # The ID token is enough to log in.
            if (more := client.userinfo(token=token))["sub"] == subject:
                claims = {**claims, "email_verified": False, **more}
    return Person(subject, claims)
