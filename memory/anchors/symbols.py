"""Anchors memories to functions, classes and constants.

An anchor is made for a definition, and holds while any code uses the name.
"""

import re
from collections.abc import Iterator

from memory.anchors.findings import Finding, Found
from memory.anchors.mentions import Mention
from memory.anchors.trees import Tree
from memory.models import Anchor

MAX_FILES_READ = 50
_PROSE = (".md", ".mdx", ".mdc", ".rst", ".txt", ".adoc", ".lock", ".log")
_COMMENT = re.compile(r"\s*(?:#(?!define)|//|/\*|\*|--|<!--)")
_KEYWORDS = "def|class|function|func|fun|fn|const|let|var|val|type|interface|struct|enum|trait|module|record|define"


def find(mention: Mention, tree: Tree) -> Found | None:
    name = re.escape(mention.name)
    definition = re.compile(
        rf"\b(?:{_KEYWORDS})\*? +(?:\([^)]*\) )?{name}\b"
        rf"|^\s*{name}\s*(?::[^=]+)?=(?!=)|\b{name}\([^()]*\)[^;()]*\{{\s*$"
    )
    return next((Found(path) for path, line in _code_lines(mention.name, tree) if definition.search(line)), None)


def check(anchor: Anchor, tree: Tree) -> Finding:
    if any(_lines_with(anchor.name, tree.read(anchor.path) or "")):
        return Finding(anchor.path)
    if moved := find(Mention(Anchor.Kind.SYMBOL, anchor.name), tree):
        return Finding(moved.path)
    if tree.cannot_read(anchor.path) or any(_code_lines(anchor.name, tree)):
        return Finding(anchor.path)
    return Finding(problem=f"{anchor.name} is no longer in {anchor.path}, or anywhere else in the code")


def _code_lines(name: str, tree: Tree) -> Iterator[tuple[str, str]]:
    paths = [path for path in tree.mentioning(name) if not path.endswith(_PROSE)]
    for path in paths[:MAX_FILES_READ]:
        yield from ((path, line) for line in _lines_with(name, tree.read(path) or ""))


def _lines_with(name: str, text: str) -> Iterator[str]:
    word = re.compile(rf"\b{re.escape(name)}\b")
    # The cut keeps the patterns quick on minified files.
    return (line[:500] for line in text.splitlines() if name in line and word.search(line) and not _COMMENT.match(line))
