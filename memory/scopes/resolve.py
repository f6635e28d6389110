"""Decides which scope a request means.

An explicit one wins; then the caller's repository, its default, and `global`.
"""

import json
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from django.db import DEFAULT_DB_ALIAS

from memory.core.caller import Caller
from memory.core.errors import Forbidden
from memory.core.naming import unused_name
from memory.core.storable import storable
from memory.core.vocabulary import GLOBAL
from memory.db.raw import fetch
from memory.db.transactions import until_next_write
from memory.history.commits import commit
from memory.history.projection import follow_merges, scope_state
from memory.history.state import ScopeState
from memory.history.verify import MERGE, SYNC
from memory.ids import derived_id, new_id
from memory.models import Revision, Scope
from memory.scopes.names import EVERY_SCOPE, parse_scope, project_scope
from memory.scopes.repository import Repository, repository_at


@dataclass(frozen=True)
class View:
    """Holds what a read may see: one project and `global`, or everything for the owner."""

    name: str
    scopes: dict[int, Scope]
    caller: Caller | None = None
    related: frozenset[int] = frozenset()  # Those of `scopes` that are an upstream's or a superproject's.
    notice: str = ""  # What the reader should know about the scope that it named.

    @property
    def project(self) -> Scope | None:
        """The project that was asked for, if it exists."""
        own = (scope for key, scope in self.scopes.items() if not scope.is_global and key not in self.related)
        return next(own, None) if self.in_project else None

    @property
    def agent(self) -> str:
        return self.caller.agent if self.caller else ""

    @cached_property
    def repository(self) -> Repository | None:
        """The one that the caller works in, whichever scope it asks for."""
        return repository_at(self.caller.folder) if self.caller else None

    @cached_property
    def folder(self) -> str:
        """Where the caller works, from the top of its checkout."""
        if self.caller is None or self.repository is None:
            return ""
        return "/".join(Path(self.caller.folder).resolve().parts[len(self.repository.top.parts) :])

    @property
    def in_project(self) -> bool:
        return self.name not in (GLOBAL, EVERY_SCOPE)

    def without_global(self) -> "View":
        own = {key: scope for key, scope in self.scopes.items() if scope == self.project}
        return replace(self, scopes=own) if self.in_project else self


@dataclass(frozen=True)
class _Target:
    name: str
    scope: Scope | None
    repository: Repository | None = None  # Set when the scope is this repository's, or is to become so.


@until_next_write
def all_scopes() -> list[Scope]:
    """Load them by plain SQL, since every write does."""
    names = [field.attname for field in Scope._meta.concrete_fields]
    rows = fetch(f"SELECT {', '.join(names)} FROM {Scope._meta.db_table} ORDER BY id")
    scopes = [Scope.from_db(DEFAULT_DB_ALIAS, names, values) for values in rows]
    for scope in scopes:
        scope.repositories, scope.heads = json.loads(scope.repositories), json.loads(scope.heads)
    return scopes


@until_next_write
def scope_keys() -> dict[str, int]:
    """Return, for each scope's uid, the key of the scope that holds its memories."""
    scopes = {scope.uid: scope for scope in all_scopes()}
    survivors = follow_merges({uid: scope.merged_into for uid, scope in scopes.items()})
    return {uid: scopes[kept].pk for uid, kept in survivors.items()}


def view_for(caller: Caller, scope: str = "") -> View:
    """Return the scopes that a caller's read may see.

    Reading creates nothing: a project that has no memories yet sees `global` alone.
    """
    scopes = all_scopes()
    if scope.strip() == EVERY_SCOPE:
        if not caller.is_owner:
            raise Forbidden("Only the owner can read across projects.", "Name one `scope`, or leave it out.")
        return View(EVERY_SCOPE, {each.pk: each for each in scopes}, caller)
    target = _target(caller, scope, scopes)
    if not _may_reach(caller, target):
        if scope.strip() or not caller.may_reach(GLOBAL):
            raise _out_of_reach(caller, scopes)
        target = _Target(GLOBAL, None)  # In a repository that is closed to it, it still has `global`.
    name = target.scope.name if target.scope else target.name
    seen = [each for each in scopes if (each.is_global and caller.may_reach(GLOBAL)) or each == target.scope]
    return View(name, {each.pk: each for each in seen}, caller)


def scope_for_writing(caller: Caller, scope: str = "") -> Scope:
    """Return the scope to write to, creating it if it is new and recording what is newly known of its repository."""
    with commit(actor=caller.agent, action="add scope") as change:
        scopes = all_scopes()
        target = _target(caller, scope, scopes)
        if not _may_reach(caller, target):
            raise _out_of_reach(caller, scopes)
        marks = target.repository.marks if target.repository else ()
        if target.scope is None:
            return change.put_scope(_new_scope(target.name, marks, scopes))
        found = target.scope
        if found.is_deleted:
            found = change.put_scope(replace(scope_state(found), merged_into=""))
        if set(marks) <= set(found.repositories):
            return found
        lasting = {mark for mark in found.repositories if not mark.startswith("path:")}
        return change.put_scope(replace(scope_state(found), repositories=tuple(sorted({*lasting, *marks}))))


def surviving(scope: Scope | None, scopes: list[Scope]) -> Scope | None:
    """Return the scope that this one was merged into, or itself.

    The bound guards against a cycle made by merging both ways on two machines.
    """
    by_uid = {each.uid: each for each in scopes}
    for _ in scopes:
        if scope is None or scope.merged_into not in by_uid:
            break
        scope = by_uid[scope.merged_into]
    return scope


def _may_reach(caller: Caller, target: _Target) -> bool:
    return caller.may_reach(target.scope.uid if target.scope else target.name)


def _within_limit(caller: Caller, scopes: list[Scope]) -> list[str]:
    return [scope.name for uid in caller.scopes or () for scope in scopes if scope.uid == uid]


def _out_of_reach(caller: Caller, scopes: list[Scope]) -> Forbidden:
    """Build the refusal, in the same words whether or not the scope exists."""
    names = " or ".join(_within_limit(caller, scopes))
    hint = f"Pass `scope` {names}." if names else "The owner can change that with `helix agents limit`."
    return Forbidden(f"{caller.agent} has no access to this scope.", hint)


def _default_name(caller: Caller, scopes: list[Scope]) -> str:
    if caller.default_scope or caller.may_reach(GLOBAL):
        return caller.default_scope or GLOBAL
    return next(iter(_within_limit(caller, scopes)), GLOBAL)


def _target(caller: Caller, requested: str, scopes: list[Scope]) -> _Target:
    repository = repository_at(caller.folder)
    if not requested.strip() and repository:
        return _repository_target(repository, scopes)
    name = parse_scope(requested.strip() or _default_name(caller, scopes))
    named = surviving(next((scope for scope in scopes if scope.name == name), None), scopes)
    if repository and name in map(project_scope, repository.names):
        own = _repository_target(repository, scopes)
        # Inside `hobby/api`, `project:api` means this repository even if `work/api` took the name first.
        if named is None or named == own.scope or not (_is_free(named) or _shares_root(repository, named)):
            return own
    return _Target(name, named)


def _repository_target(repository: Repository, scopes: list[Scope]) -> _Target:
    names = [project_scope(name) for name in repository.names] or [project_scope("root")]
    unclaimed = (scope for name in names for scope in scopes if scope.name == name and _is_free(scope))
    found = _known_as(repository, scopes) or next(unclaimed, None)
    return _Target(names[0], surviving(found, scopes), repository)


def _is_free(scope: Scope) -> bool:
    """Say whether a repository may claim a scope by name alone.

    One that came from elsewhere may be a team's project of the same name.
    """
    if scope.repositories:
        return False
    actions = Revision.objects.filter(subject=scope.uid).order_by("row").values_list("commit__action", flat=True)
    return actions.first() not in (MERGE, SYNC)


def _known_as(repository: Repository, scopes: list[Scope]) -> Scope | None:
    def has_remote(scope: Scope) -> bool:
        return any(mark.startswith("remote:") for mark in scope.repositories)

    # Projects started from one template share a root commit, so two different remotes outrank it.
    for mark in (*repository.marks, repository.path_mark):
        for scope in scopes:
            is_ambiguous = mark.startswith("root:") and repository.remote and has_remote(scope)
            # A folder that has been this scope's before has only had its remote changed.
            if mark in scope.repositories and (
                not is_ambiguous or scope.checkouts.filter(folder=storable(str(repository.top))).exists()
            ):
                return scope
    return None


def _shares_root(repository: Repository, scope: Scope) -> bool:
    return f"root:{repository.root_commit}" in scope.repositories


def _new_scope(name: str, marks: tuple[str, ...], scopes: list[Scope]) -> ScopeState:
    if name == GLOBAL:
        return ScopeState(GLOBAL, GLOBAL)
    # Derived, so that two machines that meet the same project apart still agree on it.
    uid = derived_id("scope", marks[0] if marks else name)
    if any(scope.uid == uid for scope in scopes):
        uid = new_id()
    return ScopeState(uid, unused_name(name, {scope.name for scope in scopes}), tuple(sorted(marks)))
