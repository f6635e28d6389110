"""Lists, renames, merges and deletes scopes for the owner."""

from dataclasses import dataclass, replace

from django.db.models import Count

from memory.anchors import earlier
from memory.core.caller import Caller, owner
from memory.core.errors import Conflict, InvalidInput, NotFound
from memory.core.naming import unused_name
from memory.core.vocabulary import GLOBAL, Status
from memory.history.commits import commit
from memory.history.projection import scope_state, states_of
from memory.learning import consolidation
from memory.models import Memory, Scope
from memory.recall.work import entries_in
from memory.scopes.names import EVERY_SCOPE, parse_scope
from memory.scopes.resolve import scope_keys, view_for

MOVE_BATCH = 500


@dataclass(frozen=True)
class ScopeSummary:
    name: str
    remotes: list[str]
    has_repository: bool
    memories: int
    is_empty: bool


def list_scopes() -> list[ScopeSummary]:
    """List the scopes. A deleted one is back as soon as it holds anything, such as what a teammate wrote meanwhile."""
    counts = dict(Memory.objects.filter(status=Status.ACTIVE).values_list("scope_id").annotate(Count("row")))
    keys, entries = scope_keys(), entries_in(view_for(owner(), EVERY_SCOPE))
    in_use = {*counts, *(keys[uid] for uid in entries.values_list("scope_uid", flat=True).distinct())}
    return [
        ScopeSummary(
            name=scope.name,
            remotes=[mark.removeprefix("remote:") for mark in scope.repositories if mark.startswith("remote:")],
            has_repository=bool(scope.repositories),
            memories=counts.get(scope.pk, 0),
            is_empty=scope.pk not in in_use,
        )
        for scope in Scope.objects.order_by("name")
        if not scope.merged_into or scope.pk in in_use
    ]


def scope_named(name: str, *, field: str = "scope") -> Scope:
    name = parse_scope(name, field=field, is_optional=False)
    if scope := Scope.objects.filter(name=name).first():
        return scope
    raise NotFound(f"There is no scope called {name}.", "`helix scopes` lists them.")


def rename_scope(*, caller: Caller, scope: str, name: str) -> int:
    with commit(actor=caller.agent, action="rename scope") as change:
        old, name = scope_named(scope), parse_scope(name, field="name", is_optional=False)
        if old.is_global or name == GLOBAL:
            raise InvalidInput("`global` keeps its name.", "Move or merge memories instead.")
        if (namesake := Scope.objects.filter(name=name).first()) and namesake.is_deleted and not _summary_of(namesake):
            taken = set(Scope.objects.values_list("name", flat=True))
            change.put_scope(replace(scope_state(namesake), name=unused_name(name, taken)))
        elif namesake:
            raise Conflict(f"There is already a scope called {name}.", "Pick another name, or merge the two.")
        change.put_scope(replace(scope_state(old), name=name))
        return change.version


def merge_scopes(*, caller: Caller, scope: str, into: str) -> int:
    """Move every memory to another scope. The old name and its repositories lead to that scope from then on."""
    with commit(actor=caller.agent, action="merge scopes") as change:
        old, kept = scope_named(scope), scope_named(into, field="into")
        if old == kept or old.is_global or kept.is_global or kept.is_merged:
            raise InvalidInput("A merge takes two different projects.", "`helix scopes` lists them.")
        while ids := list(old.memories.values_list("id", flat=True)[:MOVE_BATCH]):
            earlier.set_aside(ids)
            change.put(*(replace(state, scope=kept.uid) for state in states_of(ids).values()))
            consolidation.enqueue(ids)
        change.put_scope(replace(scope_state(old), merged_into=kept.uid))
        return change.version


def delete_scope(*, caller: Caller, scope: str) -> int:
    """Take an empty project off every list. Its history and retired memories stay, and a write brings it back."""
    with commit(actor=caller.agent, action="delete scope") as change:
        old = scope_named(scope)
        if old.is_global:
            raise InvalidInput("`global` cannot be deleted.", "Forget or move its memories instead.")
        if (summary := _summary_of(old)) is None:
            raise NotFound(f"There is no scope called {old.name}.", "`helix scopes` lists them.")
        if not summary.is_empty:
            raise Conflict(
                f"{old.name} still has memories, hand-offs or lessons. Nothing was changed.",
                "Forget them first, or merge it into another project.",
            )
        change.put_scope(replace(scope_state(old), merged_into=old.uid))
        return change.version


def _summary_of(scope: Scope) -> ScopeSummary | None:
    return next((summary for summary in list_scopes() if summary.name == scope.name), None)
