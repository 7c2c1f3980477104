"""Settings, from the environment variables in docs/settings.md. Loading them writes nothing."""

import os
import sys
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from django.utils.functional import lazy

from tongist.core import data_folder, environment, public_addresses, redis_access
from tongist.core.api import config as api_config
from tongist.core.queueing.backlog import FEWEST_SLOTS
from tongist.monitoring import config as monitoring_config

DATA_DIR = environment.data_dir()
DEMO = environment.switch("TONGIST_DEMO", default=False)
SIGNUP_OPEN = environment.switch("TONGIST_SIGNUP", default=True)
RATE_LIMIT = environment.text("TONGIST_RATE_LIMIT", "3000/min")
BOT_PACE = environment.seconds("TONGIST_BOT_PACE", default=1.0)
REDIS_URL = redis_access.configured_url()
EMBEDDED = not REDIS_URL

# Addresses

CONFIGURED_URL = environment.public_url()
CONFIGURED_HOSTS = environment.hosts("TONGIST_ALLOWED_HOSTS")
TRUSTED_PROXIES = environment.networks("TONGIST_TRUSTED_PROXIES")
WEBHOOK_PRIVATE_HOSTS = public_addresses.hosts_in("TONGIST_WEBHOOK_PRIVATE_HOSTS")
PUBLIC_URL = CONFIGURED_URL or data_folder.last_address(DATA_DIR) or "http://127.0.0.1:8000"
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *CONFIGURED_HOSTS]
if _public_host := urlsplit(CONFIGURED_URL).hostname:
    ALLOWED_HOSTS.append(f"[{_public_host}]" if ":" in _public_host else _public_host)
CSRF_TRUSTED_ORIGINS = [CONFIGURED_URL] if CONFIGURED_URL else []
BEHIND_TLS = CONFIGURED_URL.startswith("https:")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = BEHIND_TLS
SECURE_REDIRECT_EXEMPT = [r"^(healthz|readyz|metrics)$"]  # Probes ask each process, not the proxy.
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if BEHIND_TLS else 0
# Both bind every name under the server's own, which is for the domain's owner to decide.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
# Browsers share cookies between ports, so the demo would log its user out of a real installation.
SESSION_COOKIE_NAME = "tongist_demo_session" if DEMO else "tongist_session"
# These say nothing of who asks, so visitors who send the same ones may share an answer.
IMPERSONAL_COOKIES = {"tongist_zone"}

# Other sites' scripts may read the API as visitors.

CORS_ALLOW_ALL_ORIGINS = True
CORS_URLS_REGEX = r"/api/v1/(?!docs/)"
CORS_ALLOW_METHODS = ["GET", "HEAD"]
CORS_ALLOW_HEADERS = [
    "accept",
    "cache-control",
    "content-type",
    "if-none-match",
    "last-event-id",
    "tongist-language",
    "x-request-id",
]
CORS_EXPOSE_HEADERS = ["Content-Disposition", "ETag", "Retry-After", "X-Request-ID"]

# Mail

MAIL_SERVER = environment.mail_server()
DEFAULT_FROM_EMAIL = environment.mail_from()
EMAIL_TIMEOUT = 10

# Single log-in

OIDC = environment.oidc_provider()

# Keys


@cache
def _generated_secret_key() -> str:
    return data_folder.stored_key(DATA_DIR / "secret.key")


CONFIGURED_SECRET_KEY = environment.secret_key()
SECRET_KEY = CONFIGURED_SECRET_KEY or lazy(_generated_secret_key, str)()
SIGNING_KEY = environment.hex_key("TONGIST_SIGNING_KEY")
RETIRED_PUBLIC_KEYS = environment.hex_keys("TONGIST_RETIRED_PUBLIC_KEYS")

# Django

DEBUG = False
ROOT_URLCONF = "tongist.urls"
CSRF_FAILURE_VIEW = "tongist.core.api.errors.csrf_failure"
TIME_ZONE = "UTC"
LANGUAGE_CODE = "en-gb"
# Each is named in itself. docs/languages.md says how to add one.
LANGUAGES = [("en", "English"), ("es", "Español"), ("fil", "Filipino")]
LOCALE_PATHS = [Path(__file__).parent / "locale", Path(__file__).parent / "locale" / "frameworks"]
FORMAT_MODULE_PATH = "tongist.formats"
DATABASES = {"default": environment.database(DATA_DIR / "tongist.sqlite3")}
DATA_UPLOAD_MAX_MEMORY_SIZE = 8 * 1024 * 1024  # A roster of 5 MB, which its preview sends back in base64.
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "tongist.core",
    "tongist.monitoring",
    "tongist.accounts",
    "tournaments",  # Before games, whose replay page it extends with a template of the same name.
    "games",
    "tournaments.apps.DeskConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]

MIDDLEWARE = [
    "tongist.monitoring.middleware.observe_requests",
    "tongist.monitoring.middleware.answer_probes",
    "tongist.core.http.any_origin.AnyOrigin",
    "django.middleware.security.SecurityMiddleware",
    "tongist.core.http.content_policy.content_security_policy",
    "tongist.core.http.language.use_browsers_language",
    "tongist.core.http.request_checks.explain_wrong_methods",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "tongist.core.http.once.send_forms_once",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "tournaments.web.private_links.use_private_link",
    "tongist.accounts.web.language.use_accounts_language",
    "tongist.core.http.request_checks.check_request",
    "tongist.accounts.web.returning.return_to_the_form",
    "tongist.accounts.web.zone.use_readers_zone",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.l10n",
                "tongist.core.templatetags.languages",
                "tongist.core.templatetags.times",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    },
]

STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # Straight from each app, with no collectstatic step.

AUTH_USER_MODEL = "accounts.User"
LOGIN_URL = "accounts:login"
LOGIN_REDIRECT_URL = "admin:index"  # For the admin's own log-in, when its `next` is refused.
PASSWORD_HASHERS = ["django.contrib.auth.hashers.Argon2PasswordHasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
]

LOG_FORMAT = monitoring_config.log_format()
LOGGING = monitoring_config.logging_config(LOG_FORMAT)
METRICS_TOKEN = monitoring_config.metrics_token()

REST_FRAMEWORK = api_config.REST_FRAMEWORK
SPECTACULAR_SETTINGS = api_config.SPECTACULAR_SETTINGS

# Celery. The database is the to-do list, and the broker only says when to look at it.

CELERY_BROKER_URL = redis_access.broker_url(REDIS_URL) if REDIS_URL else "embedded://localhost/"
CELERY_BROKER_USE_SSL = redis_access.tls_options(REDIS_URL)
CELERY_BROKER_TRANSPORT_OPTIONS = {"global_keyprefix": redis_access.PREFIX}
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_ENABLE_REMOTE_CONTROL = not EMBEDDED
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_TIMER_PRECISION = 0.05
CELERY_DB_REUSE_MAX = sys.maxsize  # Otherwise Celery closes the database connection around every task.
CELERY_BEAT_SCHEDULER = "tongist.core.scheduler:Scheduler"
CELERY_WORKER_CONCURRENCY = max(FEWEST_SLOTS, os.cpu_count() or 1)
CELERY_WORKER_POOL = "tongist.core.queueing.pools:Processes"
# No limit: a worker must see every waiting task to choose the most urgent.
CELERY_WORKER_PREFETCH_MULTIPLIER = 0
_SWEEP_SECONDS = {"games.sweep": 1.0, "tournaments.sweep": 1.0, "tournaments.sweep_ratings": 3.0}
_SWEEP_SECONDS |= {"tournaments.sweep_repeats": 5.0, "games.sweep_reviews": 10.0}
if MAIL_SERVER:
    _SWEEP_SECONDS |= {"accounts.send_mail": 5.0, "tournaments.sweep_notices": 3.0}
    _SWEEP_SECONDS |= {"tournaments.mail_staff": 60.0}
CELERY_BEAT_SCHEDULE = {
    sweep: {"task": sweep, "schedule": seconds, "options": {"expires": 5}}
    for sweep, seconds in _SWEEP_SECONDS.items()
}
