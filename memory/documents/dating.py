"""Dates the statements in a file that carry no date of their own."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from memory.core.git import git
from memory.importers import Fact, Record, Slice, Source
from memory.importers.steps import Step


def dated(source: Source) -> Iterator[Record]:
    """Yield a source's records, dating undated ones by their file.

    Counted as said today, last year's notes would correct this year's facts.
    """
    date_of = cache(written_at)
    for record in source:
        if isinstance(record, Fact | Slice | Step) and record.said_at is None and (path := source.path_being_read):
            yield replace(record, said_at=date_of(path), is_dated_by_file=True)
        else:
            yield record


def written_at(path: Path) -> datetime:
    """Return when a file was last written.

    A checkout stamps every file with its own time, so a file unchanged since its commit takes the commit's.
    """
    stamp = path.stat().st_mtime
    committed = git(path.parent, "log", "-1", "--no-show-signature", "--format=%ct", "--", f":(literal){path.name}")
    if committed:
        hash_at_head = git(path.parent, "rev-parse", f"HEAD:./{path.name}")
        hash_on_disk = git(path.parent, "hash-object", "--no-filters", "--", path.name)
        if hash_at_head == hash_on_disk:
            stamp = int(committed)
    return datetime.fromtimestamp(stamp, UTC)
