"""Finds the commit that changed an anchored file or definition after its memory was said."""

import hashlib
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from memory.anchors.branches import Branches
from memory.anchors.definitions import definition_of
from memory.anchors.trees import Tree
from memory.core.errors import Unavailable
from memory.core.git import git
from memory.core.patterns import lazy_pattern
from memory.models import Anchor

MAX_COMMITS = 200
UNDEFINED = "undefined"  # The digest of a symbol that its file no longer defines.
_TRAILING_COMMA = lazy_pattern(r",(?=[)\]}])")


class Subject(NamedTuple):
    symbol: str  # Empty for the whole file.
    paths: tuple[str, ...]  # Where it is now, then where it was.


class Commit(NamedTuple):
    id: str
    timestamp: int


def subject_of(anchor: Anchor) -> Subject | None:
    """Return what to compare for an anchor. Folders, scripts and versions have nothing."""
    if anchor.kind not in (Anchor.Kind.FILE, Anchor.Kind.SYMBOL) or anchor.path.endswith("/"):
        return None
    symbol = anchor.name if anchor.kind == Anchor.Kind.SYMBOL else ""
    return Subject(symbol, tuple(dict.fromkeys((anchor.path, anchor.said_path))))


def digest(subject: Subject, tree: Tree) -> str:
    """Return a hash that a formatter leaves alone, or an empty string if nothing could be read."""
    texts = [text for path in subject.paths if (text := tree.read(path)) is not None]
    if not texts:
        return ""
    parts = [definition_of(subject.symbol, text) for text in texts] if subject.symbol else texts
    if subject.symbol and not any(parts):
        return UNDEFINED
    squeezed = "".join(next(filter(None, parts), "").removeprefix("\ufeff").split())
    return hashlib.sha256(_TRAILING_COMMA.sub("", squeezed).replace("'", '"').encode()).hexdigest()[:16]


def commit_that_changed(anchor: Anchor, home: Tree, branches: Branches) -> str | None:
    """Return the latest commit that made the code differ from what it was when the memory was said."""
    if not anchor.branch and branches.is_ancestor(branches.latest.head, home.head):
        home = branches.latest  # It was said at an old commit, and the checkout has yet to reach the trunk's tip.
    if (subject := subject_of(anchor)) is None or home.head in ("", anchor.said_commit):
        return None
    then = anchor.digest or (anchor.said_commit and _digest_at(subject, home.top, anchor.said_commit))
    now = _digest_at(subject, home.top, home.head)
    # A working copy that is still as it was has only had a part of it committed.
    if not then or now in ("", then) or (not home.commit and digest(subject, home) == then):
        return None
    commit = _last_change(subject, home.top, anchor.said_commit, home.head)
    # The clone in which it was dated may have been behind.
    if commit is None or (anchor.is_by_date and anchor.said_at and commit.timestamp <= anchor.said_at.timestamp()):
        return None
    return commit.id


@lru_cache(maxsize=4096)
def _last_change(subject: Subject, top: Path, since: str, head: str) -> Commit | None:
    span = [head, f"^{since}"] if since else [head]
    paths = [f":(literal){path}" for path in subject.paths]
    options = [f"--max-count={MAX_COMMITS}", "--timestamp", "--topo-order", "--ignore-missing"]
    if (listing := git(top, "rev-list", *options, *span, "--", *paths)) is None:
        raise Unavailable("git could not read a repository's history.", "Check that `git log` works there.")
    for timestamp, commit in map(str.split, listing.splitlines()):
        if _digest_at(subject, top, commit) != _digest_at(subject, top, f"{commit}^"):
            return Commit(commit, int(timestamp))
    return None


@lru_cache(maxsize=4096)
def _digest_at(subject: Subject, top: Path, commit: str) -> str:
    return digest(subject, Tree(top, commit))
