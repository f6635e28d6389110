"""Tunes glibc's malloc, which otherwise keeps most of what a process has freed."""

import ctypes
import sys
from contextlib import suppress

_M_ARENA_MAX = -8


def share_between_threads() -> None:
    _glibc("mallopt", _M_ARENA_MAX, 2)  # By default every thread keeps a heap of its own.


def give_back() -> None:
    _glibc("malloc_trim", 0)


def _glibc(function: str, *arguments: int) -> None:
    if sys.platform == "linux":
        with suppress(AttributeError):  # Other C libraries lack these.
            getattr(ctypes.CDLL(None), function)(*arguments)
