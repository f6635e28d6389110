"""Configures `manage.py` with a database in memory, since only the daemon may open the store."""

from helix_site.settings import *  # noqa: F403
from helix_site.settings import INSTALLED_APPS

INSTALLED_APPS = [*INSTALLED_APPS, "ninja"]  # For `export_openapi_schema`.
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
