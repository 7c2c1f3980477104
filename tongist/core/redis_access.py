"""How Redis is reached. Celery and redis-py read a URL differently, so redis-py reads it for both."""

import re
import ssl
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import redis
from django.core.exceptions import ImproperlyConfigured
from redis.backoff import NoBackoff
from redis.retry import Retry

from tongist.core import environment

# Starts every key and channel, so that other programs can use the same Redis.
PREFIX = "tongist:"
TLS_FILES = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile")


def configured_url() -> str:
    example = "redis://localhost:6379/0"
    url = environment.url("REDIS_URL", ("redis", "rediss"), example)
    if not url:
        return ""
    if not re.fullmatch(r"/?\d*", urlsplit(url).path):
        raise ImproperlyConfigured(f"REDIS_URL must end in a database number, like {example}")
    # Celery's own spelling, as in CERT_NONE.
    url = re.sub(r"(?<=[?&]ssl_cert_reqs=)CERT_(\w+)", lambda found: found[1].lower(), url)
    try:
        redis.ConnectionPool.from_url(url).make_connection()  # This does not connect.
    except (TypeError, ValueError, redis.RedisError) as error:
        raise ImproperlyConfigured(f"REDIS_URL has an option that cannot be used: {error}") from None
    for name, file in _options(url).items():
        if name in TLS_FILES and not Path(file).is_file():
            raise ImproperlyConfigured(f"REDIS_URL gives {file} as {name}, and there is no such file.")
    return url


def database_number(url: str) -> int:
    return int(_options(url).get("db", 0))


def broker_url(url: str) -> str:
    """With no options, which would replace `tls_options`, and no `;`, which would start another URL."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.replace(';', '%3B')}/{database_number(url)}"


def tls_options(url: str) -> dict[str, Any] | None:
    """Given none, Celery would accept any certificate."""
    if urlsplit(url).scheme != "rediss":
        return None
    given = {name: value for name, value in _options(url).items() if name.startswith("ssl_")}
    return {"ssl_cert_reqs": "required", **given}


def ping(url: str, timeout: float) -> None:
    with redis.Redis.from_url(
        url, socket_timeout=timeout, socket_connect_timeout=timeout, retry=Retry(NoBackoff(), 0)
    ) as client:
        client.ping()


def check(url: str) -> None:
    """Raises `ImproperlyConfigured` where waiting would not help, and `RedisError` if Redis is away."""
    try:
        ping(url, timeout=1)
    except redis.RedisError as error:
        refusal = f"Cannot use the Redis at REDIS_URL: {error}"
        if isinstance(error, redis.AuthenticationError | redis.ResponseError):
            raise ImproperlyConfigured(refusal) from error
        if isinstance(error.__context__, ssl.SSLCertVerificationError):
            advice = "To trust an authority of your own, add ?ssl_ca_certs=/path/to/ca.pem"
            raise ImproperlyConfigured(f"{refusal} {advice}") from error
        raise


def _options(url: str) -> dict[str, Any]:
    return dict(redis.ConnectionPool.from_url(url).connection_kwargs)
