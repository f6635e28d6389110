"""Compares this client's version with the daemon's."""

import os
import re

VERSION = "0.1.0"
ALREADY_RUNNING = 3  # The exit status of a daemon that finds another in its home.


def is_older(other: str) -> bool:
    """Return whether a daemon of this version should be restarted.

    Only an older daemon is ever restarted, so clients of mixed versions cannot take turns at it.

    A client that has outlived its own files no longer knows which version it would start, so it restarts none.
    """
    return _numbers(other) < _numbers(VERSION) and not was_replaced()


def was_replaced() -> bool:
    """Return whether Helix was installed anew since this process loaded it. Two builds may share a version number."""
    return _installed_at() not in (None, _LOADED)


def _installed_at() -> int | None:
    try:
        return os.stat(__file__).st_mtime_ns  # noqa: PTH116 - Every request asks, and this is the cheaper way.
    except OSError:
        return None


def _numbers(version: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d+", version)[:3]]


_LOADED = _installed_at()
