"""Keeps the daemon small and quick to start."""

import ctypes
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_M_ARENA_MAX = -8


@contextmanager
def lean_start() -> Iterator[None]:
    """Tune threads, malloc and the garbage collector around the daemon's imports."""
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # The arrays are small, and each BLAS thread keeps its own buffers.
    os.environ["AUTOBAHN_USE_NVX"] = "0"  # Its C extensions speed up large WebSocket frames; ours are tiny.
    _glibc("mallopt", _M_ARENA_MAX, 2)  # By default every thread keeps a heap of its own.
    # Imports make many objects and little garbage, so collecting among them, now or later, is wasted time.
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def give_back_memory() -> None:
    _glibc("malloc_trim", 0)


def _glibc(function: str, *arguments: int) -> None:
    if sys.platform == "linux":
        with suppress(AttributeError):  # Other C libraries lack these.
            getattr(ctypes.CDLL(None), function)(*arguments)
