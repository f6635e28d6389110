"""Relating many memories to one, in a single version that one undo takes back."""

from collections.abc import Sequence

from memory.caller import Caller
from memory.history.commits import commit
from memory.services import curate


def link(*, caller: Caller, ids: Sequence[str], to_id: str, relation: str) -> curate.Changed:
    with commit(actor=caller.agent, action="relate") as change:
        for from_id in ids:
            curate.relate(caller=caller, from_id=from_id, to_id=to_id, relation=relation)
        return curate.Changed(list(ids), change.version if change.revision_ids else None)
