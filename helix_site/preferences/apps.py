"""Registers the preferences app with Django."""

import os
import time

from django.apps import AppConfig
from django.conf import settings


class PreferencesConfig(AppConfig):
    name = "helix_site.preferences"

    def ready(self) -> None:
        """Give the process the machine's time zone again, which Django has set to UTC. The user's days follow it."""
        if hasattr(time, "tzset"):
            os.environ.pop("TZ", None)
            if settings.MACHINE_TZ is not None:
                os.environ["TZ"] = settings.MACHINE_TZ
            time.tzset()
