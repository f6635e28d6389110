from memory.models.anchors import Anchor, Checkout, Outdated
from memory.models.history import Commit, Revision, Strand
from memory.models.indexes import IndexEntry, IndexState, Unembedded, Vector
from memory.models.local import CachedAnswer, Doubt, Tally, Usage
from memory.models.memories import Edge, Memory, Provenance, Scope
from memory.models.queue import Job

__all__ = [
    "Anchor",
    "CachedAnswer",
    "Checkout",
    "Commit",
    "Doubt",
    "Edge",
    "IndexEntry",
    "IndexState",
    "Job",
    "Memory",
    "Outdated",
    "Provenance",
    "Revision",
    "Scope",
    "Strand",
    "Tally",
    "Unembedded",
    "Usage",
    "Vector",
]
