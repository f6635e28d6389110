"""Works out, for a project's rules and skills, who loads them, where they hold and which files they bring along."""

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from memory.core.errors import InvalidInput
from memory.importers import layout
from memory.importers.agents import FOLLOW_IMPORTS, Loader, Reach, loaders_of
from memory.importers.files import File
from memory.importers.json_objects import mapping, sequence, string
from memory.importers.layout import Place
from memory.importers.pointers import imports_in, links_in
from memory.importers.records import Role, Skipped
from memory.importers.tree import Tree

_IMPORT_HOPS = 4
_INDEXES = {"index", "readme"}
_USERS_MANUALS = {"doc", "docs"}


class InstructionReader:
    """Reads the instructions that bear on the paths of one tree. Paths under the same ones share one reading."""

    def __init__(self, tree: Tree, *, is_users_own: bool) -> None:
        self.tree, self._top = tree, _top_of(tree.root)
        self._of_folder = cache(lambda folder: self._among(tree.walk(folder, is_deep=False)))
        self._read = cache(lambda paths: Instructions(tree, paths, is_users_own=is_users_own))

    def for_path(self, path: Path, inside: Iterable[Path]) -> "Instructions":
        """Read those `inside` a file or folder, and those further up, which may import or link to what is here."""
        above = [folder for folder in path.parents if folder.is_relative_to(self.tree.root)]
        around = [each for folder in above for each in self._of_folder(folder)]
        return self._read(tuple(dict.fromkeys(around + self._among(inside))))

    def _among(self, paths: Iterable[Path]) -> list[Path]:
        roles = ((path, layout.place_of(path.relative_to(self._top).as_posix()).role) for path in paths)
        return [path for path, role in roles if role in (Role.RULES, Role.SKILL)]


class Instructions:
    """Each file is known by its real path, whichever links lead to it."""

    def __init__(self, tree: Tree, paths: Iterable[Path], *, is_users_own: bool) -> None:
        self._tree = tree
        self._is_users_own = is_users_own
        self._top = _top_of(tree.root)
        self._places: dict[Path, list[Place]] = defaultdict(list)
        self._importers: dict[Path, list[Place]] = defaultdict(list)
        self._loaders: dict[Path, set[Loader]] = defaultdict(set)
        self._brought: dict[Path, list[Path | Skipped]] = {}
        self._linked: set[Path] = set()
        self._texts: dict[Path, str] = {}
        self._gemini_names = self._names_set_for_gemini()
        for path in paths:
            self._add(path)

    def place_by_name(self, path: Path) -> Place:
        return layout.place_of(path.relative_to(self._top).as_posix())

    def place_of(self, real: Path) -> Place:
        """Return the widest of a file's places. Its own names count before the files that import it."""
        named = self.place_by_name(real)
        if named.role == Role.MANIFEST:
            return named
        if places := self._places.get(real) or self._importers.get(real):
            return min(places, key=lambda place: (len(place.folder), place.role))
        return Place(Role.GUIDE) if real in self._linked and named.role == Role.DOCUMENT else named

    def loaders_of(self, real: Path) -> tuple[Loader, ...]:
        return tuple(sorted(self._loaders.get(real, ())))

    def brought_by(self, real: Path) -> list[Path | Skipped]:
        return self._brought.get(real, [])

    def _add(self, path: Path) -> None:
        if not (real := self._tree.real_file(path)):
            return
        place = self.place_by_name(path)
        loaders = set(self._loaders_by_name(path, place))
        self._places[real].append(place)
        self._loaders[real] |= loaders
        if place.role == Role.SKILL:
            return
        reached = list(self._imported_by(real))
        imported = [each for each in reached if isinstance(each, Path)]
        for each in imported:
            self._importers[each].append(place)
            self._loaders[each] |= {loader for loader in loaders if loader.client in FOLLOW_IMPORTS}
        linked = [each for rules in (real, *filter(_is_prose, imported)) for each in self._linked_from(rules, place)]
        self._linked.update(linked)
        self._brought[real] = [*(each for each in reached if isinstance(each, Skipped) or _is_prose(each)), *linked]

    def _loaders_by_name(self, path: Path, place: Place) -> Iterator[Loader]:
        name = place.own_name(path.relative_to(self._top).as_posix())
        yield from loaders_of(
            place.folder,
            name,
            lambda rival: self._tree.exists(self._top / rival),
            is_users_own=self._is_users_own,
            # Where the file system ignores case, a client that asks for CLAUDE.md is given claude.md.
            any_case=os.path.lexists(path.with_name(path.name.swapcase())),
        )
        if name in self._gemini_names:
            yield Loader("gemini", place.folder, Reach.ON_DEMAND)

    def _names_set_for_gemini(self) -> list[str]:
        """Read the names that a project's settings give Gemini's rule files, which is how it gets AGENTS.md."""
        settings = self._tree.real_file(self._top / ".gemini/settings.json")
        with suppress(ValueError, RecursionError):
            values = mapping(json.loads(self._text(settings) if settings else "{}"))
            names = mapping(values.get("context")).get("fileName") or values.get("contextFileName")
            return [string(name) for name in sequence(names) or [names]]
        return []

    def _imported_by(self, rules: Path) -> Iterator[Path | Skipped]:
        hops = {rules: 0}
        waiting = [rules]
        for current in waiting:
            for target in imports_in(self._text(current)) if hops[current] < _IMPORT_HOPS else ():
                path = Path.home() / target[2:] if target.startswith("~/") else current.parent / target
                real = self._tree.real_file(path)
                if real and real not in hops:
                    hops[real] = hops[current] + 1
                    waiting += [real] if _is_prose(real) else []
                    yield real
                elif not real and target.lower().endswith(".md"):
                    reason = "an @import that is missing or outside the project"
                    yield Skipped(reason, self._tree.name(current), problem=True)

    def _linked_from(self, rules: Path, place: Place) -> Iterator[Path]:
        for linked in self._links(rules, place):
            yield linked
            # An index of guides for agents is only a way to them. That of a manual would bring the whole manual.
            folder = linked.parent
            if linked.stem.lower() in _INDEXES and folder != self._tree.root and folder.name not in _USERS_MANUALS:
                yield from (each for each in self._links(linked, place) if each.parent == folder)

    def _links(self, source: Path, place: Place) -> Iterator[Path]:
        for target in links_in(self._text(source)):
            starts = (self._top,) if target.startswith("/") else (source.parent, self._top / place.folder, self._top)
            real = next(filter(None, (self._tree.real_file(start / target.lstrip("/")) for start in starts)), None)
            if real and _is_prose(real) and not layout.is_boilerplate(real.name):
                yield real

    def _text(self, real: Path) -> str:
        if real not in self._texts:
            try:
                self._texts[real] = File.at(real, real.name).whole_text()
            except (InvalidInput, OSError):
                # Reading the file itself reports damage, and no agent would load rules too long to hold.
                self._texts[real] = ""
        return self._texts[real]


def _top_of(root: Path) -> Path:
    """Return the folder that holds `root`, if that is an agent's folder such as `.cursor/rules`, and else `root`."""
    if (root / ".git").exists():
        return root
    return next((folder.parent for folder in (root, *root.parents) if folder.name in layout.AGENT_FOLDERS), root)


def _is_prose(path: Path) -> bool:
    return (layout.is_text(path.name) or not path.suffix) and not path.name.startswith(".")
