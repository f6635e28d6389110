"""Keeps a folder of copies from growing for ever."""

import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path


def drop_oldest(paths: Iterable[Path], *, keep: int, sparing: Path) -> None:
    """Delete all but the newest `keep` paths.

    `sparing` counts as the newest, whatever the clock says. What cannot be deleted now is left for the next call.
    """
    with suppress(OSError):
        others = sorted(set(paths) - {sparing}, key=lambda path: path.stat().st_mtime_ns, reverse=True)
        for path in others[keep - 1 :]:
            with suppress(OSError):
                if path.is_dir():
                    shutil.rmtree(path)
                else:
                    path.unlink()
