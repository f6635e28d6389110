"""Widens a read to where the user expects its memories: a fork's upstream, a superproject, or a scope's new name."""

import re
from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches

from memory.core.caller import Caller
from memory.core.vocabulary import PROJECT_PREFIX
from memory.db.transactions import until_next_write
from memory.history.state import ScopeState
from memory.models import Revision, Scope
from memory.scopes.names import project_scope
from memory.scopes.repository import Repository, repository_at
from memory.scopes.resolve import View, all_scopes, surviving, view_for

SUGGESTED = 3
MIN_LIKENESS = 0.7
MIN_PART_CHARS = 3


def view_for_reading(caller: Caller, scope: str = "") -> View:
    """Return the view of a search, a list or a briefing. Writes never follow these detours."""
    view = view_for(caller, scope)
    if not view.in_project:
        return view
    repository = view.repository
    is_own_name = repository is not None and view.name in map(project_scope, repository.names)
    if repository and (is_own_name or not scope.strip()):
        related = {
            each.pk: each for each in _related(repository) if caller.may_reach(each.uid) and each != view.project
        }
        return replace(view, scopes=view.scopes | related, related=frozenset(related)) if related else view
    return view if view.project else _under_another_name(caller, view)


def _related(repository: Repository) -> Iterator[Scope]:
    if repository.upstream:
        scopes, mark = all_scopes(), f"remote:{repository.upstream}"
        if found := surviving(next((each for each in scopes if mark in each.repositories), None), scopes):
            yield found
    if repository.superproject and (outer := repository_at(str(repository.superproject))):
        yield from filter(None, [view_for(Caller("", str(outer.top))).project])
        yield from _related(outer)


def _under_another_name(caller: Caller, view: View) -> View:
    """Follow a rename, or else suggest what was meant. Only scopes that the caller may reach are ever named."""
    scopes = all_scopes()
    reachable = {each.name: each for each in scopes if caller.may_reach(each.uid) and not each.is_global}
    renamed = surviving(next((each for each in scopes if each.uid == _former_names().get(view.name)), None), scopes)
    if renamed and renamed.name in reachable:
        return replace(view_for(caller, renamed.name), notice=f"{view.name} is now called {renamed.name}.")
    names = [name.removeprefix(PROJECT_PREFIX) for name, each in reachable.items() if not each.merged_into]
    if nearest := _nearest(view.name.removeprefix(PROJECT_PREFIX), names):
        meant = " or ".join(PROJECT_PREFIX + name for name in nearest)
        return replace(view, notice=f"There is no scope called {view.name}. Did you mean {meant}?")
    return view


def _nearest(asked: str, names: list[str]) -> list[str]:
    """Return the names that are spelled alike, and then those that are a longer or shorter form, as acme/shop is."""
    forms = [name for name in sorted(names) if _begins_a_word(name, asked) or _begins_a_word(asked, name)]
    return list(dict.fromkeys([*get_close_matches(asked, names, SUGGESTED, MIN_LIKENESS), *forms]))[:SUGGESTED]


def _begins_a_word(part: str, name: str) -> bool:
    return len(part) >= MIN_PART_CHARS and bool(re.search(rf"(?<![^\W_]){re.escape(part)}", name))


@until_next_write
def _former_names() -> dict[str, str]:
    """Return, for each name that a scope has ever had, the uid of the last one to have it."""
    revisions = Revision.objects.filter(subject__in=[each.uid for each in all_scopes()]).exclude(payload="")
    states = map(ScopeState.from_payload, revisions.order_by("row").values_list("payload", flat=True))
    return {state.name: state.uid for state in states}
