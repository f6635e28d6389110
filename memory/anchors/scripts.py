"""Anchors memories to commands such as `npm run build` and `make test`."""

import json
import re
from pathlib import PurePosixPath

from memory.anchors.findings import Finding, Found
from memory.anchors.manifests import files_named
from memory.anchors.mentions import Mention
from memory.anchors.trees import Tree
from memory.core.patterns import lazy_pattern
from memory.models import Anchor

_DEFINED_IN = {"make": lazy_pattern(r"(?:GNUm|M|m)akefile|.+\.mk"), "just": lazy_pattern(r"\.?[Jj]ustfile")}
_PACKAGE = lazy_pattern(r"package\.json")


def find(mention: Mention, tree: Tree) -> Found | None:
    runner, *_, script = mention.name.split()
    paths = files_named(_DEFINED_IN.get(runner, _PACKAGE), tree)
    return next((Found(path) for path in paths if _defines(path, tree, script)), None)


def check(anchor: Anchor, tree: Tree) -> Finding:
    script = anchor.name.split()[-1]
    if tree.has(anchor.path) and _defines(anchor.path, tree, script) is not False:
        return Finding(anchor.path)
    # Only a moved file counts: in a monorepo, another package's script of that name is another script.
    if not tree.has(anchor.path) and (moved := find(Mention(Anchor.Kind.SCRIPT, anchor.name), tree)):
        return Finding(moved.path)
    return Finding(problem=f"{anchor.path} no longer defines {script}")


def _defines(path: str, tree: Tree, script: str) -> bool | None:
    """Say whether a file defines the script. Return None if it cannot be read, as during an edit or a merge."""
    if (text := tree.read(path)) is None:
        return None
    if not _PACKAGE.fullmatch(PurePosixPath(path).name):
        target = rf"^@?(?:[\w/-][\w./-]* )*{re.escape(script)}(?: [^:=\n]*(?:=[^:\n]*)?)?:(?!=)"
        return re.search(target, text, re.MULTILINE) is not None
    try:
        return script in json.loads(text).get("scripts", {})
    except (ValueError, AttributeError, TypeError, RecursionError):
        return None
