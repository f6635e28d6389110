"""Words the notices that accompany a search's results."""

from collections.abc import Sequence
from typing import Any

from memory.core.errors import Unavailable
from memory.db.raw import fetch
from memory.db.transactions import until_next_write
from memory.embedding import selection
from memory.index import damage, space
from memory.models import IndexState, Unembedded
from memory.recall.periods import Period

NOTHING = "No memory matches."
WEAK = "No memory clearly answers this; these are only the nearest."
UNKNOWN_CODE = "No memory has the exact code or number that was asked about."
REBUILDING = "The search index is being rebuilt, so results may be incomplete."
EMBEDDING = "Some memories are still being embedded and match by keyword only."


def keywords_only(error: Unavailable) -> str:
    return f"Keyword search only. {error}"


def none_said(period: Period) -> str:
    return f"No note was said {period}; these are from other times."


def only_said(period: Period) -> str:
    return f"The first of these were said {period}; none of those clearly answers this."


def no_procedure(nearest_triggers: Sequence[str]) -> str:
    nearest = "; ".join(f"“{trigger}”" for trigger in nearest_triggers)
    return (
        f"No saved procedure fits this. The nearest are for: {nearest}." if nearest else "No saved procedure fits this."
    )


@until_next_write
def _index_progress() -> tuple[Any, ...]:
    waiting = f"EXISTS (SELECT 1 FROM {Unembedded._meta.db_table})"
    return fetch(f"SELECT space, rebuilt_through, {waiting} FROM {IndexState._meta.db_table}")[0]


def about_index() -> list[str]:
    stored, rebuilt_through, waiting = _index_progress()
    if damage.found() or rebuilt_through is not None:
        return [REBUILDING]
    if mismatch := space.mismatch(stored):
        return [keywords_only(mismatch)]
    is_behind = waiting or stored != selection.current().space
    return [EMBEDDING] if is_behind and not selection.last_error() else []
