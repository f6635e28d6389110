"""Shows what a daemon is in the middle of, in a file that both it and its killer have mapped."""

import mmap
import threading
from pathlib import Path

ACTIVITIES = ("writes", "consolidation", "re-embedding", "merge", "rollback", "migration")
TRANSACTION = "transaction"
_SLOTS = (*ACTIVITIES, TRANSACTION)


class Gauge:
    def __init__(self, path: Path) -> None:
        with path.open("a+b") as file:
            file.truncate(len(_SLOTS))
            self._counts = mmap.mmap(file.fileno(), len(_SLOTS))
        self._lock = threading.Lock()

    def add(self, name: str, step: int) -> None:
        with self._lock:
            self._counts[_SLOTS.index(name)] += step

    def shows(self, name: str) -> bool:
        return self._counts[_SLOTS.index(name)] > 0

    def clear(self) -> None:
        self._counts[:] = bytes(len(_SLOTS))
