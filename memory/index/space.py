"""Which model's vectors the index holds. It follows the settings, unless that would change it for other members."""

from memory.core.errors import Unavailable
from memory.db.access import IS_TEAM
from memory.embedding import selection
from memory.index import vectors
from memory.models import IndexState, Member


def mismatch(stored: str | None = None) -> Unavailable | None:
    """Why this member can neither embed for the team nor search it by meaning, if so."""
    if not IS_TEAM or (stored := stored or IndexState.get().space) == (own := selection.current().space):
        return None
    if Member.objects.count() == 1:
        return None
    return Unavailable(
        f"The team embeds with {stored}, and this home is set to {own}.",
        "Set `embedding_model` to the team's, or move the whole team to yours with `helix reindex --change-model`.",
    )


def follow_settings() -> None:
    if not IS_TEAM or Member.objects.count() == 1:
        adopt_own()


def adopt_own() -> None:
    if IndexState.get().space != (own := selection.current().space):
        vectors.start_over(own)
