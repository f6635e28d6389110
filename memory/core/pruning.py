"""Keeps a folder of copies from growing for ever."""

import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path


def drop_oldest(paths: Iterable[Path], *, keep: int, sparing: Path) -> None:
    """`sparing` counts as the newest, whatever the clock says. What cannot be deleted now goes another time."""
    with suppress(OSError):
        others = sorted(set(paths) - {sparing}, key=lambda path: path.stat().st_mtime_ns, reverse=True)
        for path in others[keep - 1 :]:
            with suppress(OSError):
                shutil.rmtree(path) if path.is_dir() else path.unlink()
