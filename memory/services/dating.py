"""When the statements in a file were made, if they do not say."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from memory.core.git import git
from memory.importers import Fact, Record, Slice, Source


def dated(source: Source) -> Iterator[Record]:
    """Counted as said today, last year's notes would correct this year's facts."""
    written_at = cache(_written_at)
    for record in source:
        if isinstance(record, Fact | Slice) and record.said_at is None and (path := source.path_being_read):
            yield replace(record, said_at=written_at(path), is_dated_by_file=True)
        else:
            yield record


def _written_at(path: Path) -> datetime:
    """A checkout stamps every file with its own time, so a file that is as committed has its commit's."""
    stamp = path.stat().st_mtime
    committed = git(path.parent, "log", "-1", "--no-show-signature", "--format=%ct", "--", f":(literal){path.name}")
    if committed and git(path.parent, "rev-parse", f"HEAD:./{path.name}") == git(
        path.parent, "hash-object", "--no-filters", "--", path.name
    ):
        stamp = int(committed)
    return datetime.fromtimestamp(stamp, UTC)
