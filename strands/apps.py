"""Registers the strands app with Django, and connects its purge handlers."""

from django.apps import AppConfig


class StrandsConfig(AppConfig):
    name = "strands"

    def ready(self) -> None:
        from memory.core import signals
        from strands import erasure

        signals.erasing.connect(erasure.on_erasing)
        signals.purged.connect(erasure.on_purged)
