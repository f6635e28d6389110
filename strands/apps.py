"""Registers the strands app with Django, and connects its signal receivers."""

from django.apps import AppConfig


class StrandsConfig(AppConfig):
    name = "strands"

    def ready(self) -> None:
        from memory.core import signals
        from strands import authors, erasure
        from strands.sync import choices, sharing

        signals.archiving.connect(sharing.on_archiving)
        signals.committed.connect(choices.on_committed)
        signals.erasing.connect(erasure.on_erasing)
        signals.naming_devices.connect(authors.on_naming_devices)
        signals.previewing_purge.connect(erasure.on_previewing)
        signals.purged.connect(erasure.on_purged)
