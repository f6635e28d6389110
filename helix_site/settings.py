"""Configures Django. Importing them writes no file; the daemon opens the store later."""

import hashlib
import os
import secrets
from importlib.util import find_spec
from pathlib import Path

from helix_sdk.home import Home
from memory.core.errors import Unavailable
from memory.core.limits import MAX_REQUEST_BYTES

HELIX_HOME = Home.default()
DATABASE_URL = os.environ.get("HELIX_DATABASE_URL", "").strip()

DEBUG = False
SECRET_KEY = secrets.token_hex(32)  # Replaced by one derived from the store's key, so that sessions outlast a restart.
ALLOWED_HOSTS = ["127.0.0.1", "localhost"]
ROOT_URLCONF = "helix_site.urls"

INSTALLED_APPS = [
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "memory",
    "mcp_bridge",
    "strands",  # Last to hear of a purge, so that the backup which it then takes has no trace left.
    "helix_site.preferences",
]
MIDDLEWARE = [
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        # django-ninja is not an installed app, or every start would import it, though MCP and hooks never need it.
        "DIRS": [Path(getattr(find_spec("ninja"), "origin", "")).with_name("templates")],
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

_OWN_FILE: dict[str, object] = {
    "ENGINE": "helix_site.sqlcipher",
    "NAME": str(HELIX_HOME.store),
    # IMMEDIATE takes the write lock up front, where SQLite can wait for it instead of failing midway.
    "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 120},
}
DATABASES = {"default": _OWN_FILE}
if DATABASE_URL or os.path.lexists(HELIX_HOME.team):
    if not (find_spec("psycopg") and find_spec("pgvector")):
        raise Unavailable(
            "A team's strand needs Helix's `postgres` extra.", 'Run `pip install ".[postgres]"` in the checkout.'
        )
    # The backend learns the address once the home is unlocked; see `helix_site.postgres.joining`.
    DATABASES = {"default": {"ENGINE": "helix_site.postgres", "NAME": "team"}, "local": _OWN_FILE}
    DATABASE_ROUTERS = ["helix_site.postgres.router.TeamRouter"]
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# A dashboard may stay open for longer than the default day.
CHANNEL_LAYERS = {"default": {"BACKEND": "channels.layers.InMemoryChannelLayer", "CONFIG": {"group_expiry": 10**9}}}

# Cookies ignore ports, so two homes would otherwise sign each other out.
_HOME_TAG = hashlib.sha256(os.fsencode(HELIX_HOME.path)).hexdigest()[:10]
SESSION_COOKIE_NAME = f"helix_{_HOME_TAG}"
CSRF_COOKIE_NAME = f"helix_csrf_{_HOME_TAG}"
SESSION_COOKIE_AGE = 365 * 24 * 3600
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

DATA_UPLOAD_MAX_MEMORY_SIZE = MAX_REQUEST_BYTES
# Django spools a larger body to a temporary file, in clear.
FILE_UPLOAD_MAX_MEMORY_SIZE = MAX_REQUEST_BYTES + 1

STATIC_URL = "/static/"
STATIC_ROOT = Path(__file__).parent / "assets"
USE_I18N = False
USE_TZ = True
TIME_ZONE = "UTC"
MACHINE_TZ = os.environ.get("TZ")  # Django overwrites the variable, and the preferences app puts it back.
LOGGING_CONFIG = None  # See `helix_site.daemon.logs`.
