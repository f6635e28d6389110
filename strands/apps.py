from django.apps import AppConfig


class StrandsConfig(AppConfig):
    name = "strands"

    def ready(self) -> None:
        from memory import signals
        from memory.background import worker
        from strands import erasure, files, upkeep
        from strands.sync import rounds

        signals.erasing.connect(erasure.on_erasing)
        signals.purged.connect(erasure.on_purged)
        worker.schedule(upkeep.caretaker.tick, every_seconds=30)
        worker.schedule(upkeep.caretaker.check_if_in_doubt, every_seconds=worker.IDLE_SECONDS)
        worker.schedule(files.drop_stale, every_seconds=600)
        worker.schedule(rounds.start_if_due, every_seconds=20)
