"""Every setting. `REDIS_URL` chooses between one process and separate workers."""

from pathlib import Path
from typing import Any

import dj_database_url

from predictor import InputError
from predictor.models import device_setting
from predictor.runtime import thread_count
from predictor.tables import DEFAULT_LIMITS, Limits
from webapp import environment as env
from webapp.logs import worth_logging

DATA_DIR = env.data_folder("DWELLMAP_DATA_DIR")
MODEL_DIR = env.text("DWELLMAP_MODEL_DIR") or None
REDIS_URL = env.url("REDIS_URL", "redis", "rediss")
KEEP_PASTE_HOURS = env.number("DWELLMAP_KEEP_PASTE_HOURS", 24)
KEEP_UPLOAD_HOURS = env.number("DWELLMAP_KEEP_UPLOAD_HOURS", 168)
KEEP_ROOM_HOURS = env.number("DWELLMAP_KEEP_ROOM_HOURS", 4)
MAX_PASTE_CHARACTERS = env.number("DWELLMAP_MAX_PASTE_CHARACTERS", 100_000)
UPLOAD_LIMITS = Limits(
    env.number("DWELLMAP_MAX_UPLOAD_MB", DEFAULT_LIMITS.megabytes),
    env.number("DWELLMAP_MAX_UPLOAD_WORDS", DEFAULT_LIMITS.words),
)
REQUESTS_A_MINUTE = env.number("DWELLMAP_REQUESTS_A_MINUTE", 1200)
QUEUED_WORDS = env.number("DWELLMAP_QUEUED_WORDS", 20_000)
ADDRESS_SESSIONS = env.number("DWELLMAP_ADDRESS_SESSIONS", 25)
MAX_SOCKETS = env.number("DWELLMAP_MAX_SOCKETS", 4000)
STORAGE_MB = env.number("DWELLMAP_STORAGE_MB", 20_000)
TRUSTED_PROXIES = env.networks("DWELLMAP_TRUSTED_PROXIES")
MONITOR_ADDRESS = env.address("DWELLMAP_MONITOR_ADDRESS")
NETWORK_URLS: list[str] = []
"""Where other machines reach this server. `serve` fills it in."""
# The library reads these two. A bad value should stop start-up, not the first paste.
thread_count()
device_setting()

HTTPS = env.switch("DWELLMAP_HTTPS")
if HTTPS and not TRUSTED_PROXIES:
    raise InputError("DWELLMAP_HTTPS needs DWELLMAP_TRUSTED_PROXIES: name the proxy that has TLS.")
SECURE_SSL_REDIRECT = HTTPS
SECURE_HSTS_SECONDS = 180 * 24 * 3600 * HTTPS
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = HTTPS
SECURE_REDIRECT_EXEMPT = ["^live$", "^ready$"]

DEBUG = False
SECRET_KEY = env.text("DWELLMAP_SECRET_KEY") or env.generated_secret(DATA_DIR / "secret-key")
OWN_HOSTS = ("localhost", "127.0.0.1", "[::1]")
ALLOWED_HOSTS = [*OWN_HOSTS, *env.hosts("DWELLMAP_ALLOWED_HOSTS")]
# In JSON, one character may take twelve bytes.
DATA_UPLOAD_MAX_MEMORY_SIZE = 12 * MAX_PASTE_CHARACTERS + 100_000
DATA_UPLOAD_MAX_NUMBER_FIELDS = (
    3_600  # A role for each column of an upload, and what each is meant to change.
)
DATA_UPLOAD_MAX_NUMBER_FILES = 1
FILE_UPLOAD_HANDLERS = ["webapp.views.receiving.UnnamedFileUploadHandler"]
# `own_pages_only` stands in for CSRF tokens, which the API's callers do not have.
SILENCED_SYSTEM_CHECKS = ["security.W003"]

INSTALLED_APPS = ["webapp", "django.contrib.humanize"]
MIDDLEWARE = [
    "webapp.views.guards.private_responses",
    "webapp.views.guards.gated_only",
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.common.CommonMiddleware",
    "webapp.views.guards.own_pages_only",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "webapp.views.error_responses.ErrorMiddleware",
]
ROOT_URLCONF = "webapp.urls"
STATIC_URL = "/static/"
# A wheel has these two folders inside the package, and a checkout beside it.
_HOME = next(
    folder for folder in Path(__file__).parents if (folder / "templates/base.html").exists()
)
STATIC_DIR = _HOME / "static"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_HOME / "templates"],
        "OPTIONS": {"context_processors": ["webapp.views.context.every_page"]},
    }
]
TIME_ZONE = "UTC"
USE_I18N = False
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

_database: Any
if _url := env.url("DATABASE_URL", "postgres", "postgresql"):
    _database = dj_database_url.parse(_url)
    _database.setdefault("OPTIONS", {})["pool"] = {"min_size": 1, "max_size": 16, "timeout": 5}
    _database["CONN_HEALTH_CHECKS"] = True
else:
    _database = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": env.private_file(DATA_DIR / "dwellmap.sqlite3"),
        "OPTIONS": {
            # Otherwise a transaction that reads and then writes fails at once as locked.
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
            "init_command": (
                "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA secure_delete=ON"
            ),
        },
    }
DATABASES = {"default": _database}

_layer: dict[str, Any]
if REDIS_URL:
    # The core Redis layer drops idle sockets and bursts. This one has no replay, and needs none.
    _layer = {
        "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
        "CONFIG": {"hosts": [REDIS_URL], "prefix": "dwellmap"},
    }
    CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any] = {
        "global_keyprefix": "dwellmap:",
        "socket_connect_timeout": 2,
        "socket_timeout": 10,
    }
else:
    _layer = {"BACKEND": "channels.layers.InMemoryChannelLayer"}
CHANNEL_LAYERS = {"default": _layer}
CELERY_BROKER_URL = env.with_certificate_check(REDIS_URL) or "memory://localhost/"
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"()": "webapp.logs.Discreet"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "webapp": {"level": "INFO"},
        "django": {"handlers": [], "level": "ERROR"},
        "django.request": {"level": "CRITICAL"},  # `ErrorMiddleware` logs what is worth it.
        "psycopg.pool": {"level": "ERROR"},
        "django.security.DisallowedHost": {"level": "CRITICAL"},
        "uvicorn.error": {"filters": [worth_logging]},
        "phonemizer": {"level": "ERROR"},
    },
}
