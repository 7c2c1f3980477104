"""Reads settings from environment variables. A bad value is refused by name; an empty one counts as unset."""

import ipaddress
import os
import re
from email.utils import parseaddr
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path

SMTP_PORTS = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}
SWITCH_ON = ("on", "true", "yes", "1")
SWITCH_OFF = ("off", "false", "no", "0")


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def words(name: str) -> list[str]:
    return text(name).replace(",", " ").split()


def switch(name: str, *, default: bool) -> bool:
    value = text(name).lower()
    if not value:
        return default
    if value not in SWITCH_ON + SWITCH_OFF:
        raise ImproperlyConfigured(f"{name} must be 'on' or 'off', not {value!r}.")
    return value in SWITCH_ON


def seconds(name: str, *, default: float) -> float:
    value = text(name, str(default))
    if not re.fullmatch(r"\d+\.?\d*|\.\d+", value) or float(value) > 3600:
        raise ImproperlyConfigured(f"{name} must be a number of seconds from 0 to 3600, not {value!r}.")
    return float(value)


def hex_keys(name: str) -> list[str]:
    keys = [key.lower() for key in words(name)]
    if not all(re.fullmatch(r"[0-9a-f]{64}", key) for key in keys):
        raise ImproperlyConfigured(f"{name}: a key is 64 hexadecimal digits.")
    return keys


def hex_key(name: str) -> str:
    keys = hex_keys(name)
    if len(keys) > 1:
        raise ImproperlyConfigured(f"{name} takes one key, not {len(keys)}.")
    return "".join(keys)


def secret_key() -> str:
    value = text("TONGIST_SECRET_KEY")
    if value and (len(value) < 50 or len(set(value)) < 5):  # What `check --deploy` asks for.
        raise ImproperlyConfigured("TONGIST_SECRET_KEY must be 50 or more random characters.")
    return value


def hosts(name: str) -> list[str]:
    names = [host.lower() for host in words(name)]
    for host in names:
        if not re.fullmatch(r"\*|[a-z0-9.-]+|\[[0-9a-f:.]+\]", host):
            raise ImproperlyConfigured(f"{name} takes names with no scheme, port or path, not {host!r}.")
    return names


def networks(name: str) -> list[str]:
    """`*` is any address. uvicorn would take a mistyped network for a name that never matches."""
    found = []
    for word in words(name):
        try:
            found.append(word if word == "*" else str(ipaddress.ip_network(word, strict=False)))
        except ValueError:
            raise ImproperlyConfigured(
                f"{name} takes addresses or networks, such as 127.0.0.1 or 10.0.0.0/8, not {word!r}."
            ) from None
    return found


def url(name: str, schemes: tuple[str, ...], example: str) -> str:
    """The error never repeats the value, which may hold a password."""
    value = text(name)
    if value and not _is_url(value, schemes):
        raise ImproperlyConfigured(f"{name} must look like {example}")
    return value


def _is_url(value: str, schemes: tuple[str, ...]) -> bool:
    try:
        parts = urlsplit(value)
        return parts.scheme in schemes and "://" in value and parts.port != 0
    except ValueError:
        return False


def public_url() -> str:
    example = "https://cards.example.org"
    value = url("TONGIST_URL", ("http", "https"), example).rstrip("/").lower()
    if value and (not urlsplit(value).hostname or urlsplit(value).path):
        raise ImproperlyConfigured(f"TONGIST_URL must look like {example}, with no path.")
    return value


def mail_server() -> dict[str, Any]:
    """The arguments of Django's SMTP backend, or none where mail is not set up."""
    example = "smtp+tls://user:password@mail.example.org:587 (or smtp+ssl://, or plain smtp://)"
    value = url("EMAIL_URL", tuple(SMTP_PORTS), example)
    if not value:
        return {}
    parts = urlsplit(value)
    if not parts.hostname or parts.path.strip("/") or parts.query or parts.fragment:
        raise ImproperlyConfigured(f"EMAIL_URL must look like {example}. Percent-encode the password.")
    return {
        "host": parts.hostname,
        "port": parts.port or SMTP_PORTS[parts.scheme],
        "username": unquote(parts.username or ""),
        "password": unquote(parts.password or ""),
        "use_tls": parts.scheme == "smtp+tls",
        "use_ssl": parts.scheme == "smtp+ssl",
    }


def mail_from() -> str:
    value = text("TONGIST_MAIL_FROM")
    is_address = value.isprintable() and re.fullmatch(r"[^@\s]+@[^@\s]+", parseaddr(value)[1])
    if text("EMAIL_URL") and not is_address:
        raise ImproperlyConfigured(
            "With EMAIL_URL, set TONGIST_MAIL_FROM to an address such as 'Card club <cards@example.org>'."
        )
    return value


def oidc_provider() -> dict[str, str]:
    """Empty where there is none. It is not asked anything, so the server starts while it is down."""
    needed = ("TONGIST_OIDC_ISSUER", "TONGIST_OIDC_CLIENT_ID", "TONGIST_OIDC_CLIENT_SECRET")
    given = [name for name in (*needed, "TONGIST_OIDC_NAME") if text(name)]
    if not given:
        return {}
    if missing := [name for name in needed if name not in given]:
        raise ImproperlyConfigured(f"With {given[0]}, also set {' and '.join(missing)}.")
    example = "https://id.example.org/realms/club"
    issuer = url("TONGIST_OIDC_ISSUER", ("http", "https"), example).rstrip("/")
    parts = urlsplit(issuer)
    if (
        not parts.hostname
        or parts.username
        or re.search(r"[?#\s]|/\.well-known/", issuer)
        or len(issuer) > 255
    ):
        raise ImproperlyConfigured(
            f"TONGIST_OIDC_ISSUER must look like {example}, with no query and no /.well-known/."
        )
    if parts.scheme == "http" and not re.fullmatch(r"(.+\.)?localhost|127(\.\d+){3}|::1", parts.hostname):
        raise ImproperlyConfigured(
            "TONGIST_OIDC_ISSUER must start with https://, unless it is on this machine."
        )
    return {
        "issuer": issuer,
        "client_id": text("TONGIST_OIDC_CLIENT_ID"),
        "client_secret": text("TONGIST_OIDC_CLIENT_SECRET"),
        "name": text("TONGIST_OIDC_NAME", parts.hostname),
    }


def data_dir() -> Path:
    given = text("TONGIST_DATA_DIR")
    return Path(given).expanduser().absolute() if given else user_data_path("tongist", appauthor=False)


def database(default_file: Path) -> dict[str, Any]:
    example = "postgres://user:password@localhost:5432/tongist or sqlite:////path/to/file"
    value = url("DATABASE_URL", ("postgres", "postgresql", "sqlite"), example)
    if not value:
        return _sqlite(default_file)
    config: dict[str, Any] = environ.Env.db_url_config(value)
    if config.get("NAME") in (None, "", ":memory:"):
        raise ImproperlyConfigured(f"DATABASE_URL names no database. It must look like {example}")
    if "sqlite" in config["ENGINE"]:
        return _sqlite(Path(config["NAME"]).absolute())
    return {
        **config,
        "ENGINE": "tongist.core.db.postgresql",
        "CONN_MAX_AGE": None,
        "CONN_HEALTH_CHECKS": True,
        # A kept connection to a host that has vanished would otherwise hold its thread for 15 minutes.
        "OPTIONS": {"connect_timeout": 5, "tcp_user_timeout": 60_000, **config.get("OPTIONS", {})},
    }


def _sqlite(file: Path) -> dict[str, Any]:
    return {
        "ENGINE": "tongist.core.db.sqlite",
        "NAME": str(file),
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # A transaction that starts as a reader fails at once, without waiting, if it then has to write.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            # Without fullfsync, macOS leaves a commit in the drive's cache.
            "init_command": "PRAGMA synchronous=FULL; PRAGMA fullfsync=ON; PRAGMA recursive_triggers=ON",
        },
    }
