"""Runs the real daemon, with a gauge on its activities, and with the migrations of as many later releases as it is
told.
"""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import django

from benchmarks.crashes.gauge import TRANSACTION, Gauge
from helix_site.daemon.run import run


def main(gauge: Gauge, releases: int) -> int:
    setup = django.setup

    def setup_and_watch(set_prefix: bool = True) -> None:
        setup(set_prefix)
        _watch(gauge)
        _add_releases(releases)

    django.setup = setup_and_watch
    return run(port=None)


def _watch(gauge: Gauge) -> None:
    from django.db.migrations.executor import MigrationExecutor
    from django.db.transaction import Atomic

    from mcp_bridge.tools import receipts
    from memory import worker
    from memory.api import history
    from memory.index import backlog
    from memory.learning import consolidation
    from memory.models import Unembedded
    from strands import backups, merge

    def gauged(name: str, work: Callable[..., Any], *, up: int = 1, down: int = 1) -> Callable[..., Any]:
        def run_gauged(*arguments: Any, **named: Any) -> Any:
            gauge.add(name, up)
            try:
                return work(*arguments, **named)
            finally:
                gauge.add(name, -down)

        return run_gauged

    def watch(owner: object, attribute: str, name: str, **steps: int) -> None:
        setattr(owner, attribute, gauged(name, getattr(owner, attribute), **steps))

    watch(receipts, "once", "writes")
    watch(consolidation, "process_queued", "consolidation")
    watch(merge, "merge", "merge")
    watch(history, "rollback", "rollback")
    watch(backups, "back_up", "migration")
    watch(MigrationExecutor, "migrate", "migration")
    watch(Atomic, "__enter__", TRANSACTION, down=0)
    watch(Atomic, "__exit__", TRANSACTION, up=0)
    embed = gauged("re-embedding", backlog.step)
    worker._STEPS[worker._STEPS.index(backlog.step)] = lambda: (
        embed if Unembedded.objects.exists() else backlog.step
    )()


def _add_releases(count: int) -> None:
    """Add the migrations of future releases. Each adds an indexed table, then rewrites the table of memories."""
    from django.db import migrations, models
    from django.db.migrations.loader import MigrationLoader

    load_disk = MigrationLoader.load_disk

    def load_more(loader: MigrationLoader) -> None:
        load_disk(loader)
        previous = max(key for key in loader.disk_migrations if key[0] == "memory")
        for release in range(count):
            operations = [
                migrations.CreateModel(f"Later{release}", [("size", models.IntegerField(db_index=True))]),
                migrations.AlterField("memory", "source", models.CharField(max_length=201 + release)),
            ]
            for step, operation in enumerate(operations):
                migration = migrations.Migration(f"9{release:03}_later_{step}", "memory")
                vars(migration).update(dependencies=[previous], operations=[operation])
                previous = "memory", migration.name
                loader.disk_migrations[previous] = migration

    MigrationLoader.load_disk = load_more  # type: ignore[method-assign,assignment]


if __name__ == "__main__":
    sys.exit(main(Gauge(Path(sys.argv[1])), int(sys.argv[2])))
