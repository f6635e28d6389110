"""Dispatches finding and checking to the rules for each kind of anchor."""

from memory.anchors import files, manifests, scripts, symbols
from memory.anchors.findings import Finding, Found
from memory.anchors.mentions import Mention
from memory.anchors.trees import Tree
from memory.models import Anchor

_RULES = {
    Anchor.Kind.FILE: (files.find, files.check),
    Anchor.Kind.SYMBOL: (symbols.find, symbols.check),
    Anchor.Kind.SCRIPT: (scripts.find, scripts.check),
    Anchor.Kind.DEPENDENCY: (manifests.find, manifests.check),
}


def find(mention: Mention, tree: Tree) -> Found | None:
    return _RULES[mention.kind][0](mention, tree)


def check(anchor: Anchor, tree: Tree) -> Finding:
    return _RULES[Anchor.Kind(anchor.kind)][1](anchor, tree)
