"""Describes who makes a request and what they may reach."""

from collections.abc import Sequence
from dataclasses import dataclass

from memory.core.errors import Forbidden

OWNER = "user"
HELIX = "helix"  # The actor of what Helix decides by itself.


@dataclass(frozen=True)
class Caller:
    """Says who is asking, and from where."""

    agent: str
    folder: str = ""
    default_scope: str = ""
    is_owner: bool = False
    read_only: bool = False
    scopes: Sequence[str] | None = None  # The uids of the only scopes that it may reach, so that a rename keeps them.
    in_own_words: bool = False  # An agent wrote the text itself, so nothing in it or beside it makes it the user's.

    def may_reach(self, scope_uid: str) -> bool:
        return self.scopes is None or scope_uid in self.scopes

    def require_writer(self) -> None:
        if self.read_only:
            raise Forbidden(
                f"{self.agent} has read-only access to Helix. Nothing was changed.",
                "Tell the user what should be saved; `helix agents` shows the limits.",
            )


def owner(folder: str = "") -> Caller:
    return Caller(agent=OWNER, folder=folder, is_owner=True)
