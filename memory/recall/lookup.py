"""Finds one memory by the id that a caller holds."""

import re
from collections.abc import Sequence

from memory.core.caller import Caller
from memory.core.errors import InvalidInput, NotFound
from memory.db.bulk import among
from memory.models import Memory
from memory.recall.work import entry_for
from memory.scopes.reading import view_for_reading

MAX_FOLD_DEPTH = 16
_ID = re.compile(r"[0-9a-z]{12}")


def survivor_of(memory_id: str) -> Memory | None:
    """Return the memory itself, or the one that it was folded into."""
    memory = None
    for _ in range(MAX_FOLD_DEPTH):
        found = Memory.objects.select_related("scope").filter(id=memory_id).first()
        if found is None:
            break
        memory, memory_id = found, found.folded_into
        if not memory_id:
            break
    return memory


def memory_for(caller: Caller, memory_id: str, *, field: str = "id", scope: str = "") -> Memory:
    """Return the memory with this id, if the caller may see it.

    An agent at work in one project cannot reach another's memory by its id alone.
    """
    memory = memory_anywhere(caller, memory_id, field=field)
    if scope or not caller.is_owner:
        view = view_for_reading(caller, scope)
        if (scope or view.in_project) and memory.scope_id not in view.scopes:
            raise NotFound(
                f"`{field}` names no memory in {view.name}.", "If it is another project's, pass that `scope`."
            )
    return memory


def found_at_once(caller: Caller, ids: Sequence[str], scope: str = "") -> dict[str, Memory]:
    """Return, in one query, those of the memories that need none of the checks in `memory_for`."""
    if scope or not caller.is_owner or caller.scopes is not None:
        return {}
    memories = Memory.objects.filter(id__in=among(filter(_ID.fullmatch, ids)), folded_into="").select_related("scope")
    return {memory.id: memory for memory in memories}


def memories_for(caller: Caller, ids: Sequence[str], scope: str = "") -> list[Memory]:
    found = found_at_once(caller, ids, scope)
    return [found.get(each) or memory_for(caller, each, scope=scope) for each in ids]


def memory_anywhere(caller: Caller, memory_id: str, *, field: str = "id") -> Memory:
    memory_id = memory_id.strip().strip("[]").lower()
    memory = survivor_of(memory_id) if _ID.fullmatch(memory_id) else None
    if memory is None and entry_for(caller, memory_id):
        raise InvalidInput(
            f"`{field}` names a hand-off or a lesson, which is a record and is not edited or linked.",
            "Forget it, or make it a lasting memory first with `helix work keep ID`.",
        )
    if memory is None or not caller.may_reach(memory.scope.uid):
        lister = "`helix list`" if caller.is_owner else "memory_search or memory_list"
        raise NotFound(f"`{field}` names no memory.", f"Take the 12-character id from {lister}.")
    return memory
