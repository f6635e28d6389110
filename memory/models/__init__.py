from memory.models.history import Commit, Revision, Strand
from memory.models.indexes import IndexEntry, IndexState, Unembedded, Vector
from memory.models.memories import Edge, Memory, Provenance, Scope
from memory.models.queue import Job

__all__ = [
    "Commit",
    "Edge",
    "IndexEntry",
    "IndexState",
    "Job",
    "Memory",
    "Provenance",
    "Revision",
    "Scope",
    "Strand",
    "Unembedded",
    "Vector",
]
