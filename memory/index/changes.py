"""Logs which index entries each write to a team strand changed, so that every daemon can update its index cache."""

from collections.abc import Collection

from memory.db.raw import fetch
from memory.ids import new_id
from memory.index.catalog import FACETS, Catalog
from memory.index.damage import decode
from memory.models import IndexChange, IndexEntry, WriteCounter

_TABLE = IndexChange._meta.db_table


def note(rows: Collection[int]) -> None:
    if len(rows):
        fetch(
            f"INSERT INTO {_TABLE} (row, write) SELECT unnest(%s::bigint[]), writes FROM {WriteCounter._meta.db_table}"
            " ON CONFLICT (row) DO UPDATE SET write = excluded.write",
            [sorted(set(map(int, rows)))],
        )


def start_over() -> None:
    fetch(f"DELETE FROM {_TABLE}")
    WriteCounter.objects.update(index_epoch=new_id())


def apply(catalog: Catalog, *, after: int, through: int) -> None:
    """Apply a range of logged changes to the catalog. Applying a change twice does no harm."""
    entry = f"SELECT facets FROM {IndexEntry._meta.db_table} WHERE row = changed.row"
    changed = fetch(f"SELECT row, ({entry}) FROM {_TABLE} changed WHERE write > %s AND write <= %s", [after, through])
    catalog.remove([row for row, facets in changed if facets is None])
    catalog.put(decode([facets for _, facets in changed if facets], FACETS, width=1).ravel())
