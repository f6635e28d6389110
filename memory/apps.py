"""Configures the Django app and connects its signal receivers."""

from django.apps import AppConfig


class MemoryConfig(AppConfig):
    name = "memory"

    def ready(self) -> None:
        from memory.anchors import watch
        from memory.core import signals
        from memory.recall import by_token
        from memory.services import reply_log, undone, work
        from memory.stats import usage

        signals.committed.connect(undone.on_committed)
        signals.recalled.connect(usage.on_recalled)
        signals.erasing.connect(work.on_erasing)
        signals.purged.connect(usage.drop)
        signals.purged.connect(reply_log.erase_naming)
        signals.purged.connect(by_token.on_purged)
        signals.recalled.connect(watch.on_recalled)
