"""Registers the preferences app with Django."""

from django.apps import AppConfig


class PreferencesConfig(AppConfig):
    name = "helix_site.preferences"
