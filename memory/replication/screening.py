"""Checks revisions and cuts their text into terms in a child process, so that a large import uses a second core.

It only vouches for what is plainly in order. All else, and everything if the child fails, is left to the daemon.
"""

import pickle
import subprocess
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from memory.core import subprocesses
from memory.history.hashing import RevisionRecord
from memory.history.state import MemoryState
from memory.index.analysis import Analysis, analyse
from memory.replication.admission import BadRevision, admit


@dataclass(frozen=True)
class Screened:
    clean: Collection[str] = ()  # The ids of memory revisions that may be stored as they are.
    analyses: Mapping[str, Analysis] = field(default_factory=dict)  # By content.


@dataclass(frozen=True)
class Screener:
    child: "subprocess.Popen[bytes]"

    def screen(self, revisions: list[RevisionRecord]) -> Screened:
        assert self.child.stdin and self.child.stdout
        try:
            self.child.stdin.write(pickle.dumps(revisions))
            self.child.stdin.flush()
            return Screened(*pickle.load(self.child.stdout))
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            return Screened()


@contextmanager
def screener() -> Iterator[Screener]:
    """Start a screening process for the length of the block.

    The child ends when its input does, so it cannot outlive the daemon.
    """
    child = subprocesses.start(__name__)
    try:
        yield Screener(child)
    finally:
        child.kill()
        with suppress(OSError), child:
            pass


def _screen(revisions: Iterable[RevisionRecord]) -> tuple[set[str], dict[str, Analysis]]:
    clean, not_clean, latest = set(), set(), {}
    for revision in revisions:
        with suppress(BadRevision):
            admitted = admit(revision)
            if isinstance(admitted.state, MemoryState) and not admitted.needs_stand_in:
                clean.add(revision.id)
                latest[revision.subject] = admitted.state.content
                continue
        not_clean.add(revision.id)  # A file may give one id twice.
    return clean - not_clean, {content: analyse(content) for content in latest.values()}


if __name__ == "__main__":
    while True:  # Until the end of the input raises.
        sys.stdout.buffer.write(pickle.dumps(_screen(pickle.load(sys.stdin.buffer))))
        sys.stdout.buffer.flush()
