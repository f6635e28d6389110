from django.apps import AppConfig


class StrandsConfig(AppConfig):
    name = "strands"

    def ready(self) -> None:
        from memory import worker
        from memory.core import signals
        from strands import erasure, files, monitor
        from strands.sync import runner

        signals.erasing.connect(erasure.on_erasing)
        signals.purged.connect(erasure.on_purged)
        worker.schedule(monitor.store_monitor.tick, every_seconds=30)
        worker.schedule(monitor.store_monitor.check_if_in_doubt, every_seconds=worker.IDLE_SECONDS)
        worker.schedule(files.drop_stale, every_seconds=600)
        worker.schedule(runner.start_if_due, every_seconds=20)
