"""Defines the app's database tables."""

from memory.models.anchors import Anchor, Checkout, CodeChange, EarlierAnchors, Outdated, SaidInCheckout
from memory.models.documents import FollowedPath, Scan
from memory.models.history import Commit, Revision, Strand
from memory.models.indexes import IndexEntry, IndexState, Unembedded, Vector
from memory.models.local import CachedAnswer, ConflictReason, Freshness, Tally, Usage
from memory.models.memories import Edge, Memory, Provenance, Scope
from memory.models.queue import Job
from memory.models.replies import NotUseful, Occasion, SentReply
from memory.models.team import IndexChange, Member, Membership, WriteCounter
from memory.models.work import Conversation, WorkEntry

__all__ = [
    "Anchor",
    "CachedAnswer",
    "Checkout",
    "CodeChange",
    "Commit",
    "ConflictReason",
    "Conversation",
    "EarlierAnchors",
    "Edge",
    "FollowedPath",
    "Freshness",
    "IndexChange",
    "IndexEntry",
    "IndexState",
    "Job",
    "Member",
    "Membership",
    "Memory",
    "NotUseful",
    "Occasion",
    "Outdated",
    "Provenance",
    "Revision",
    "SaidInCheckout",
    "Scan",
    "Scope",
    "SentReply",
    "Strand",
    "Tally",
    "Unembedded",
    "Usage",
    "Vector",
    "WorkEntry",
    "WriteCounter",
]
