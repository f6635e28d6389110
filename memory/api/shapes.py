"""Formats a memory for the owner's REST replies."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from ninja import Field, Schema

from memory.core.vocabulary import MemoryType, Status
from memory.models import Memory
from memory.recall.cards import warnings
from memory.recall.listing import MemoryKind
from memory.recall.speakers import provenance_of
from memory.services.curate import revision_tag


class MemoryOut(Schema):
    id: str
    content: str
    type: MemoryType
    kind: MemoryKind
    scope: str
    source: str
    member: str = Field(description="Who first said it. Empty for the user and their agents, outside a team.")
    status: Status
    pinned: bool
    confidence: float
    importance: float
    valid_from: datetime
    valid_to: datetime | None
    updated_at: datetime
    revision: str
    conflicts_with: list[str]
    outdated: str | None
    code_changed: str | None = Field(None, description="What it names that has changed since, and in which commit.")
    renamed: str | None = Field(None, description="Where the files that it names are now.")
    path: str = Field(description="For a reference, the file that it is a passage of. Empty for a note.")
    via: str | None = Field(None, description="The agent that gave `user` as the source.")
    edited: str | None = Field(None, description="Set on a reference whose text is no longer its file's wording.")
    file_says: str | None = Field(None, description="For a note that a file contradicts, that file's words.")


def memories_out(memories: Sequence[Memory]) -> list[dict[str, Any]]:
    marks, provenance = warnings(memories), provenance_of(memories)
    return [
        {
            **vars(memory),
            "kind": MemoryKind.of(memory),
            "member": next((said.member for said in provenance[memory.id]), ""),
            "scope": memory.scope.name,
            "revision": revision_tag(memory),
            "conflicts_with": [],
            "outdated": None,
            **marks.get(memory.id, {}),
        }
        for memory in memories
    ]
