"""`python -m memory.embedding.fetch REPOSITORY FILE...`: downloads into the hub's cache.

It prints the fraction done of the last file, which should be the large one.
"""

import io
import os
import sys
import threading
from typing import Any

from huggingface_hub import hf_hub_download
from tqdm import tqdm

from memory.core.subprocesses import claim_pipes
from memory.modelhost.revisions import REVISIONS


class _PrintedFraction(tqdm):  # type: ignore[type-arg]
    def __init__(self, *_: Any, total: int | None = None, initial: int = 0, **__: Any) -> None:
        super().__init__(total=total, initial=initial, file=io.StringIO(), mininterval=0.2)

    def display(self, *_: Any, **__: Any) -> None:
        _outgoing.write(f"{min(self.n / self.total, 1) if self.total else 0}\n".encode())
        _outgoing.flush()


def _exit_with_parent() -> None:
    os.read(_incoming.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    _incoming, _outgoing = claim_pipes()
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    repository, *small_files, large_file = sys.argv[1:]
    for name in small_files:
        hf_hub_download(repository, name, revision=REVISIONS[repository])
    hf_hub_download(repository, large_file, revision=REVISIONS[repository], tqdm_class=_PrintedFraction)
