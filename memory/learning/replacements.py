"""Tells an agent, in its next reply, which memories the judge retired for something that it wrote."""

from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from django.db import transaction

from memory.core import identity, runtime
from memory.core.caller import OWNER, Caller
from memory.core.vocabulary import Status
from memory.history.state import MemoryState
from memory.recall.replaced import abridged
from memory.recall.rows import memories_with_ids
from memory.scopes.resolve import view_for

MAX_WAITING = 200
MAX_TOLD_AT_ONCE = 3
IF_WRONG = "If it is still true, call memory_relate on the two ids with relation coexists_with."


class _Replacement(NamedTuple):
    agent: str
    scope: str
    old_id: str
    new_id: str


@dataclass
class Untold:
    """Holds ids only, so a purge leaves nothing here. After a restart the newer memory still shows the older."""

    waiting: deque[_Replacement] = field(default_factory=lambda: deque(maxlen=MAX_WAITING))


def tell_its_writer(old: MemoryState, new: MemoryState) -> None:
    writer = max(new.origins, key=lambda origin: origin.said_at)
    if writer.agent != OWNER and writer.member == identity.own().name:
        replacement = _Replacement(writer.agent, new.scope, old.id, new.id)
        transaction.on_commit(partial(runtime.get(Untold).waiting.append, replacement))


def news_for(caller: Caller, scope: str) -> dict[str, Any]:
    """Return the field to add to a reply, if there is anything to tell in the scopes that the call can see."""
    waiting = runtime.get(Untold).waiting
    if not (own := [each for each in waiting.copy() if each.agent == caller.agent]):
        return {}
    in_view = {each.uid for each in view_for(caller, scope).scopes.values()}
    told = [each for each in own if each.scope in in_view][:MAX_TOLD_AT_ONCE]
    for each in told:
        with suppress(ValueError):  # Another call of the same agent was first.
            waiting.remove(each)
    newer = {each.old_id: each.new_id for each in told}
    retired = [
        {"id": old.id, "content": abridged(old.content), "by": newer[old.id], "hint": IF_WRONG}
        for old in memories_with_ids(list(newer))
        if old.status == Status.SUPERSEDED
    ]
    return {"retired": retired} if retired else {}
