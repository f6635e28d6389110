"""Decides which model's vectors the index holds.

It follows the settings, unless that would change it for other members.
"""

from memory.core.errors import Unavailable
from memory.db import members
from memory.embedding import selection
from memory.index import vectors
from memory.models import IndexState


def mismatch(stored: str | None = None) -> Unavailable | None:
    """Return the error that keeps this member from embedding for the team or searching it by meaning, if any."""
    stored = stored or IndexState.get().space
    own = selection.current().space
    if stored == own or members.is_alone():
        return None
    return Unavailable(
        f"The team embeds with {stored}, and this home is set to {own}.",
        "Set `embedding_model` to the team's, or move the whole team to yours with `helix reindex --change-model`.",
    )


def follow_settings() -> None:
    if members.is_alone():
        adopt_own()


def adopt_own() -> None:
    if IndexState.get().space != (own := selection.current().space):
        vectors.start_over(own)
