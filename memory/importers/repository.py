"""Chooses the files to read in a repository or another folder, and says why the others are left out."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from memory.core.patterns import lazy_pattern
from memory.importers import folders, layout
from memory.importers.detection import DECISION_RECORD, MANIFEST, MARKDOWN, Part, detect
from memory.importers.files import File
from memory.importers.folders import Found, try_detect
from memory.importers.formats import documents, manifests, skills
from memory.importers.globs import ON_REQUEST, condition_of, globs_of
from memory.importers.instructions import InstructionReader
from memory.importers.markdown.front_matter import front_matter
from memory.importers.records import Document, Role, Skipped
from memory.importers.tree import Tree

_SAMPLE_FOLDERS = {
    *("test", "tests", "testdata", "fixtures", "__fixtures__", "benchmark", "benchmarks", "benches"),
    *("example", "examples", "samples", "demos", "templates"),
}
_MANIFEST_DEPTH = 3
_VERSION_HEADING = lazy_pattern(r"^(?:[#=]+ +)?\W?(?:release |version |v)?\d+\.\d+\.\d+\S*(?: .{0,40})?$", re.I | re.M)
_VERSIONS_IN_RELEASE_NOTES = 3

_ORDINARY = "an ordinary document; ingest it or its folder to learn from it"
_SAMPLE = "a file among tests, examples or templates"
_BOILERPLATE = "a licence, a list of changes or the like"


def has_manifest(folder: Path) -> bool:
    return any(manifests.is_package_file(child.name) for child in folder.iterdir())


def has_rules(folder: Path) -> bool:
    tree = Tree(folder)
    return any(layout.place_of(tree.name(path)).role == Role.RULES for path in tree.walk(folder, is_deep=False))


class Finder:
    """Finds the parts of `path`, a file or a folder in the tree. Each file is found once, under its real name."""

    def __init__(self, reader: InstructionReader, path: Path) -> None:
        self._tree = reader.tree
        self._path = path
        self._paths = list(self._tree.walk(path)) if path.is_dir() else [path]
        self._instructions = reader.for_path(path, (each for each in self._paths if not self._is_sample(each)))
        self._found: dict[Path | Skipped, Found] = {}

    def in_repository(self) -> list[Found]:
        """Find what a project says about itself, or every document if it has no rules, decisions or manifest."""
        wanted = [path for path in self._paths if not self._is_sample(path)]
        for path in wanted:
            self._take_if_it_marks_a_project(path)
        roles = {part.document.role for part in self._found.values() if isinstance(part, Part) and part.document}
        if not roles:
            return self.in_folder(path for path in self._paths if not layout.is_boilerplate(path.name))
        for path in wanted:
            below = self._below(path)
            is_task_file = manifests.known_name(below) in manifests.TASK_FILES
            if self._is_skill_or_guide(path) or is_task_file or (layout.is_readme(below) and Role.RULES not in roles):
                self._take(path)
        return self._with_the_rest_skipped()

    def in_folder(self, paths: Iterable[Path] | None = None) -> list[Found]:
        """Find every document, and every file of a kind that may hold memories."""
        for path in self._paths if paths is None else paths:
            below = self._below(path)
            is_in_sight = layout.is_candidate(below) and not re.search(r"(^|/)\.", below)
            if is_in_sight or self._role_by_name(path) == Role.RULES or self._is_skill_or_guide(path):
                self._take(path)
        return folders.without_files_beside_exports(self._with_the_rest_skipped())

    def in_agent_home(self) -> list[Found]:
        self._paths = [path for path in self._paths if folders.is_history_or_rules(self._below(path))]
        return self.in_folder()

    def in_file(self) -> list[Found]:
        """Find a file that the user named, with what it brings along. It is an error if it cannot be read."""
        real = self._tree.real_file(self._path) or self._path
        file = File.at(real, self._tree.name(real))
        self._found[real] = self._described(real, _manifest(file) if manifests.known_name(real.name) else detect(file))
        self._take_what_comes_with(real)
        return list(self._found.values())

    def _take_if_it_marks_a_project(self, path: Path) -> None:
        role = self._role_by_name(path)
        is_package_file = manifests.is_package_file(path.name) and self._below(path).count("/") < _MANIFEST_DEPTH
        if role == Role.RULES or is_package_file:
            self._take(path)
        elif role == Role.DECISION or (role == Role.DOCUMENT and layout.is_numbered(path.name)):
            real = self._tree.real_file(path)
            part = self._part(real) if real else None
            if real and part and (isinstance(part, Skipped) or part.format == DECISION_RECORD):
                self._found.setdefault(real, part)

    def _take(self, path: Path) -> None:
        real = self._tree.real_file(path)
        if real is None:
            reason = "a link that leads out of the project, or nowhere"
            self._found[path] = Skipped(reason, self._tree.name(path), is_file=True)
        elif real not in self._found:
            self._found[real] = self._part(real)
            self._take_what_comes_with(real)

    def _take_what_comes_with(self, real: Path) -> None:
        for brought in self._instructions.brought_by(real):
            if isinstance(brought, Skipped):
                self._found[brought] = brought
            else:
                self._take(brought)

    def _part(self, real: Path) -> Found:
        try:
            file = File.at(real, self._tree.name(real))
        except OSError:
            return Skipped("a file that was removed while it was read", self._tree.name(real), is_file=True)
        part = _manifest(file) if manifests.known_name(real.name) else try_detect(file)
        if isinstance(part, Skipped):
            return part
        if self._instructions.place_of(real).role == Role.GUIDE and _is_release_notes(file):
            return Skipped(_BOILERPLATE, file.name, is_file=True)
        # A copy lets go of the cached head, which would add up over thousands of files.
        return replace(self._described(real, replace(part, file=file)), file=part.file)

    def _described(self, real: Path, part: Part) -> Part:
        place, loaders = self._instructions.place_of(real), self._instructions.loaders_of(real)
        is_instructions = self._role_by_name(real) in (Role.RULES, Role.SKILL)
        if part.format in (MANIFEST, DECISION_RECORD) and not is_instructions:
            role = Role.MANIFEST if part.format == MANIFEST else Role.DECISION
            return replace(part, document=Document(role, (), loaders))
        if part.document is None and not is_instructions:
            return part
        fields, _ = front_matter(part.file.head)
        role = Role.DOCUMENT if place.role == Role.DECISION else place.role
        role = Role.RULES if role != Role.SKILL and documents.declares_rules(fields) else role
        read = skills.read if role == Role.SKILL else partial(documents.read, role=role, folder=place.folder)
        # Like an ordinary document, a rule that its own agent gets only on request is left to search.
        role = Role.DOCUMENT if role == Role.RULES and condition_of(fields) == ON_REQUEST else role
        return Part(MARKDOWN, part.file, read, Document(role, globs_of(fields, place.folder) or place.globs, loaders))

    def _with_the_rest_skipped(self) -> list[Found]:
        for path in self._paths:
            if layout.is_markup(path.name) and path not in self._found and not self._tree.is_linked(path):
                self._found[path] = Skipped(self._why_left_out(path), self._tree.name(path), is_file=True)
        return list(self._found.values())

    def _why_left_out(self, path: Path) -> str:
        if layout.is_boilerplate(path.name):
            return _BOILERPLATE
        return _SAMPLE if self._is_sample(path) else _ORDINARY

    def _is_sample(self, path: Path) -> bool:
        """Tell whether a file lies among samples. Rules at the top of `tests/` are the project's own."""
        below = self._below(path)
        if _SAMPLE_FOLDERS.isdisjoint(below.lower().split("/")[:-1]):
            return False
        place = layout.place_of(below)
        is_agents = place.role == Role.RULES or (place.role == Role.SKILL and place.own_name(below).startswith("."))
        return not is_agents or not _SAMPLE_FOLDERS.isdisjoint(place.folder.lower().split("/")[:-1])

    def _is_skill_or_guide(self, path: Path) -> bool:
        return self._role_by_name(path) in (Role.SKILL, Role.GUIDE) or layout.is_guide(self._below(path))

    def _role_by_name(self, path: Path) -> Role:
        return self._instructions.place_by_name(path).role

    def _below(self, path: Path) -> str:
        return path.relative_to(self._path).as_posix()


def _manifest(file: File) -> Part:
    return Part(MANIFEST, file, manifests.read)


def _is_release_notes(file: File) -> bool:
    """Tell a RELEASE.md that lists what each version changed from one that says how to release."""
    is_named_so = "release" in file.name.rpartition("/")[2].lower()
    return is_named_so and len(_VERSION_HEADING.findall(file.head)) >= _VERSIONS_IN_RELEASE_NOTES
