#!/usr/bin/env python
"""Django's commands for development, such as `makemigrations`. They see an empty database, never a real store."""

import os
import sys

from django.core.management import execute_from_command_line

if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "helix_site.development_settings"
    execute_from_command_line(sys.argv)
