"""Anchors memories to files and folders, and checks that each still exists, under any name, and is much the same."""

import zlib
from pathlib import PurePosixPath

from memory.anchors.findings import Finding, Found
from memory.anchors.mentions import Mention
from memory.anchors.trees import Tree
from memory.core.patterns import lazy_pattern
from memory.models import Anchor

SKETCH_WORDS = 64
# The share of its distinct words that a file must keep. Words, unlike lines, survive a formatter.
SAME_FILE = 0.4
SAME_AFTER_MOVE = 0.7
MAX_MOVE_CANDIDATES = 200
_WORD = lazy_pattern(r"[^\W\d]\w{2,}")
_IN_ANY_CODE = lazy_pattern(r"def|return|import|from|class|self|const|let|var|function|export|for|and|not|else|pass")


def find(mention: Mention, tree: Tree) -> Found | None:
    path = mention.name.replace("\\", "/").removeprefix(f"{tree.top.as_posix()}/").removeprefix("./")
    matches = [path] if path in tree.paths else [each for each in tree.paths if each.endswith(f"/{path}")]
    if len(matches) == 1 and tree.has(matches[0]):
        return Found(matches[0], _sketch(tree.read(matches[0]) or ""))
    folder = f"{path.rstrip('/')}/"
    return Found(folder) if tree.has(folder) else None


def check(anchor: Anchor, tree: Tree) -> Finding:
    path = anchor.path if tree.has(anchor.path) else _new_path(anchor, tree)
    if path is None:
        return Finding(problem=f"{anchor.path} no longer exists")
    if anchor.detail and (text := tree.read(path)) is not None and _share_kept(anchor.detail, text) < SAME_FILE:
        return Finding(problem=f"{path} was rewritten")
    return Finding(path)


def _new_path(anchor: Anchor, tree: Tree) -> str | None:
    renames = tree.renames_since(anchor.commit)
    if anchor.path.endswith("/"):
        moved = [(old.removeprefix(anchor.path), new) for old, new in renames.items() if old.startswith(anchor.path)]
        folders = (new.removesuffix(inner) for inner, new in moved if new.endswith(f"/{inner}"))
        return next(filter(tree.has, folders), None)
    if (renamed := renames.get(anchor.path)) and tree.has(renamed):
        return renamed
    return _lookalike(anchor, tree) if anchor.detail else None


def _lookalike(anchor: Anchor, tree: Tree) -> str | None:
    """Find a moved file by its content.

    This covers a move that git has not been told of, and a file that was never committed under its old name.
    """
    old = PurePosixPath(anchor.path)
    namesakes = {path for path in tree.paths if path.endswith(f"/{old.name}") or path == old.name}
    if namesakes and anchor.commit and tree.has_commit(anchor.commit):
        namesakes -= Tree(tree.top, anchor.commit).paths
    candidates = [*sorted(namesakes), *sorted(path for path in tree.uncommitted_paths if path.endswith(old.suffix))]
    for path in candidates[:MAX_MOVE_CANDIDATES]:
        if _share_kept(anchor.detail, tree.read(path) or "") >= SAME_AFTER_MOVE:
            return path
    return None


def _sketch(text: str) -> str:
    """Return a fair sample of the file's words, as hashes, so that none of its content is stored."""
    return " ".join(sorted(_hashes(text))[:SKETCH_WORDS])


def _share_kept(sketch: str, text: str) -> float:
    sample = set(sketch.split())
    return len(sample & _hashes(text)) / len(sample)


def _hashes(text: str) -> set[str]:
    words = set(_WORD.findall(text))
    return {f"{zlib.crc32(word.encode()):08x}" for word in words if not _IN_ANY_CODE.fullmatch(word)}
