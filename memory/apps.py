from django.apps import AppConfig


class MemoryConfig(AppConfig):
    name = "memory"

    def ready(self) -> None:
        from memory import signals
        from memory.anchors import watch
        from memory.upkeep import usage

        signals.recalled.connect(usage.on_recalled)
        signals.purged.connect(usage.drop)
        signals.recalled.connect(watch.on_recalled)
