"""Notes which package of a monorepo a memory was written in, since the same words mean other things in another."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from memory.core.packages import PACKAGES, packages_in
from memory.core.storable import storable
from memory.history.state import MemoryState
from memory.models import Scope
from memory.redaction import redact
from memory.scopes.repository import repository_at

_MANIFESTS = (
    *("package.json", "pyproject.toml", "setup.py", "Cargo.toml", "go.mod", "pom.xml", "build.gradle"),
    *("build.gradle.kts", "Gemfile", "composer.json", "mix.exs", "pubspec.yaml", "Package.swift", "deno.json"),
)
_FOLDERS_OF_PACKAGES = ("apps", "packages", "services", "crates", "libs")


def attributes_for(folder: str, scope: Scope) -> dict[str, Any]:
    """Return the attributes of a memory that is written in a folder. At a repository's top there are none."""
    repository = repository_at(folder)
    if repository is None or not set(repository.marks) & set(scope.repositories):
        return {}
    inside = Path(folder).resolve().relative_to(repository.top)
    for path in [inside, *inside.parents][:-1]:
        if path.parent.as_posix() in _FOLDERS_OF_PACKAGES or _has_manifest(repository.top / path):
            return {PACKAGES: [redact(storable(path.as_posix())).text]}
    return {}


def _has_manifest(folder: Path) -> bool:
    return any(os.access(folder / name, os.F_OK) for name in _MANIFESTS)  # Unlike `exists`, it never raises.


def widened(state: MemoryState, attributes: Mapping[str, Any]) -> MemoryState:
    """Return a memory that was said again with these attributes, and so holds in both places."""
    own, other = packages_in(state.attributes), packages_in(attributes)
    if not own:
        return state
    rest = {name: value for name, value in state.attributes.items() if name != PACKAGES}
    return replace(state, attributes=rest | {PACKAGES: sorted(own | other)} if other else rest)


def are_apart(one: MemoryState, other: MemoryState) -> bool:
    """Tell whether each is about packages of its own."""
    mine, theirs = packages_in(one.attributes), packages_in(other.attributes)
    return bool(mine and theirs) and mine.isdisjoint(theirs)
