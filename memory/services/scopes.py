"""Lists, renames and merges scopes for the owner."""

from dataclasses import dataclass, replace

from django.db.models import Count

from memory.core.caller import Caller
from memory.core.errors import Conflict, InvalidInput, NotFound
from memory.core.vocabulary import GLOBAL, Status
from memory.history.commits import commit
from memory.history.projection import scope_state, states_of
from memory.learning import consolidation
from memory.models import Memory, Scope
from memory.scopes.names import parse_scope

MOVE_BATCH = 500


@dataclass(frozen=True)
class ScopeSummary:
    name: str
    remotes: list[str]
    has_repository: bool
    memories: int


def list_scopes() -> list[ScopeSummary]:
    counts = dict(Memory.objects.filter(status=Status.ACTIVE).values_list("scope_id").annotate(Count("row")))
    return [
        ScopeSummary(
            name=scope.name,
            remotes=[mark.removeprefix("remote:") for mark in scope.repositories if mark.startswith("remote:")],
            has_repository=bool(scope.repositories),
            memories=counts.get(scope.pk, 0),
        )
        for scope in Scope.objects.order_by("name")
        if not scope.merged_into or scope.pk in counts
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
        if Scope.objects.filter(name=name).exists():
            raise Conflict(f"There is already a scope called {name}.", "Pick another name, or merge the two.")
        change.put_scope(replace(scope_state(old), name=name))
        return change.version


def merge_scopes(*, caller: Caller, scope: str, into: str) -> int:
    """Move every memory to another scope. The old name and its repositories lead to that scope from then on."""
    with commit(actor=caller.agent, action="merge scopes") as change:
        old, kept = scope_named(scope), scope_named(into, field="into")
        if old == kept or old.is_global or kept.is_global or kept.merged_into:
            raise InvalidInput("A merge takes two different projects.", "`helix scopes` lists them.")
        while ids := list(old.memories.values_list("id", flat=True)[:MOVE_BATCH]):
            change.put(*(replace(state, scope=kept.uid) for state in states_of(ids).values()))
            consolidation.enqueue(ids)
        change.put_scope(replace(scope_state(old), merged_into=kept.uid))
        return change.version
