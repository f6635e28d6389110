"""Anchors memories to functions, classes and constants.

An anchor is made for a definition, and holds while any code uses the name.
"""

import re

from memory.anchors.definitions import COMMENT, assigns, declares, definition_of
from memory.anchors.findings import Finding, Found
from memory.anchors.mentions import Mention
from memory.anchors.trees import Tree
from memory.core.patterns import lazy_pattern
from memory.models import Anchor

_PROSE = (".md", ".mdx", ".mdc", ".rst", ".txt", ".adoc", ".lock", ".log")
_SIDE_CODE = lazy_pattern(r"(?:^|[/_.])(?:tests?|spec|examples?|samples?|docs?|fixtures|vendor)[/_.]", re.IGNORECASE)


def find(mention: Mention, tree: Tree) -> Found | None:
    """Find the file that defines a symbol.

    Of several, a declaration beats an assignment; then a file that the memory names, and then one that is no test.
    """
    ranked = [
        (not is_declared, path not in mention.near, bool(_SIDE_CODE.search(path)), path)
        for path, line in _code_lines(mention.name, tree)
        if (is_declared := declares(mention.name, line)) or assigns(mention.name, line)
    ]
    return Found(min(ranked)[-1]) if ranked else None


def check(anchor: Anchor, tree: Tree) -> Finding:
    if tree.cannot_read(anchor.path) or definition_of(anchor.name, tree.read(anchor.path) or ""):
        return Finding(anchor.path)
    if moved := find(Mention(Anchor.Kind.SYMBOL, anchor.name), tree):
        return Finding(moved.path)
    if _code_lines(anchor.name, tree):
        return Finding(anchor.path)
    return Finding(problem=f"{anchor.name} is no longer in {anchor.path}, or anywhere else in the code")


def _code_lines(name: str, tree: Tree) -> list[tuple[str, str]]:
    found = ((path, line.removeprefix("\ufeff")) for path, line in tree.lines_with(name))
    return [(path, line) for path, line in found if not path.endswith(_PROSE) and not COMMENT.match(line)]
