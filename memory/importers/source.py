"""Opens a file, an archive or a folder as one stream of records."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from memory.core.errors import InvalidInput, NotFound
from memory.importers import folders, split_export
from memory.importers.detection import MARKDOWN, Part, UnknownFormat
from memory.importers.files import File
from memory.importers.folders import Found
from memory.importers.instructions import InstructionReader
from memory.importers.links import in_order
from memory.importers.records import Fact, Record, Skipped
from memory.importers.repository import Finder, has_manifest, has_rules
from memory.importers.tree import Tree, checkout_of

REPOSITORY = "Repository"
_AGENT_HOMES = (".claude", ".codex", ".gemini")
_DOCUMENT_FOLDERS = ("doc", "docs")


class Source:
    """Streams the records of the files found.

    `folder` is the project that they belong to, if any, and `root` what their names are relative to. While the parts
    and the paths in `watched` are unchanged, opening the source again would find the same.
    """

    def __init__(
        self, found: list[Found], format: str = "", folder: Path | None = None, tree: Tree | None = None
    ) -> None:
        parts = [part for part in found if isinstance(part, Part)]
        self.format = format or ", ".join(sorted({part.format for part in parts}))
        self.folder = folder
        self.found = found
        self.opened_at = tree.opened_at if tree else 0
        self.root = tree.root if tree else None
        self.watched = tree.take_watched() if tree else []
        self._size = sum(part.file.size for part in parts)
        self._finished_bytes = 0
        self._reading: File | None = None
        self._fraction = 0.0

    @property
    def fraction(self) -> float:
        read = self._finished_bytes + (self._reading.bytes_read if self._reading else 0)
        self._fraction = max(self._fraction, read / max(self._size, 1))
        return self._fraction

    @property
    def path_being_read(self) -> Path | None:
        return self._reading.path if self._reading else None

    def __iter__(self) -> Iterator[Record]:
        return in_order(self._records())

    def read(self, part: Part) -> Iterator[Record]:
        """Yield one part's records. Its links may name facts of other parts."""
        self._reading = replace(part.file)
        try:
            records = part.read(self._reading)
            yield from map(_made_global, records) if _is_users_own(part) else records
        except InvalidInput as error:
            yield Skipped(str(error), part.file.name, problem=True)
        self._reading = None
        self._finished_bytes = min(self._finished_bytes + part.file.size, self._size)

    def _records(self) -> Iterator[Record]:
        self._finished_bytes, self._fraction = 0, 0.0
        for part in self.found:
            yield from [part] if isinstance(part, Skipped) else self.read(part)


class Readers(dict[tuple[Path, bool], InstructionReader]):
    """Lets sources that are opened together read a project's rules once. Their `watched` then count only together."""

    def of(self, root: Path, path: Path) -> InstructionReader:
        is_users_own = in_agent_home(path)
        if (root, is_users_own) not in self:
            self[root, is_users_own] = InstructionReader(Tree(root), is_users_own=is_users_own)
        return self[root, is_users_own]


def open_source(path: Path, *, allow_empty: bool = False, readers: Readers | None = None) -> Source:
    """Find what there is to read at a path. Unless `allow_empty`, it is an error if there is nothing."""
    readers = Readers() if readers is None else readers
    # Not resolved: a CLAUDE.md that is a link still belongs to the project that it is in.
    path = Path(os.path.normpath(path.absolute()))
    try:
        if path.is_dir() or path.is_file():
            source = (
                _open_folder(path, readers) if path.is_dir() else _open_file(path, readers, allow_empty=allow_empty)
            )
            return source if allow_empty else _or_refuse(source, path)
        if path.exists():
            raise InvalidInput(f"{path.name} is a pipe or a device.", "Save its output to a file, and ingest that.")
    except OSError as error:
        raise InvalidInput(f"Cannot read {path}: {error.strerror}.", "Check its permissions.") from error
    raise NotFound(f"There is no file or folder at {path}.", "Check the path.")


def _open_folder(path: Path, readers: Readers) -> Source:
    checkout = _checkout_of(path)
    reader = readers.of(checkout or path, path)
    tree, finder = reader.tree, Finder(reader, path)
    if path != checkout and folders.is_agent_home(path):
        return Source(finder.in_agent_home(), tree=tree)
    if _is_project(path, checkout):
        return Source(finder.in_repository(), REPOSITORY, path, tree)
    if parts := split_export.parts_in(path):
        return Source(split_export.in_parts(parts), folder=checkout)
    return Source(finder.in_folder(), folder=path if checkout else None, tree=tree)


def _open_file(path: Path, readers: Readers, *, allow_empty: bool) -> Source:
    checkout = _checkout_of(path.parent)
    with path.open("rb") as stream:
        if stream.read(4) in (b"PK\x03\x04", b"PK\x05\x06"):
            return Source(folders.in_archive(path), folder=checkout)
    if split_export.is_manifest(path):
        return Source(split_export.beside_manifest(path), folder=checkout)
    reader = readers.of(checkout or path.parent, path)
    if reader.tree.is_linked(path):
        reader = InstructionReader(Tree(reader.tree.root, named=path), is_users_own=in_agent_home(path))
    tree = reader.tree
    try:
        found = Finder(reader, path).in_file()
    except UnknownFormat as error:
        if not allow_empty:
            raise
        found = [Skipped(str(error), tree.name(path), is_file=True)]
    return Source(found, folder=checkout, tree=tree)


def _checkout_of(folder: Path) -> Path | None:
    return None if in_agent_home(folder) else checkout_of(folder)


def _is_project(folder: Path, checkout: Path | None) -> bool:
    """Tell a project, which gives what it says about itself, from a folder whose documents are all wanted."""
    if folder == checkout:
        return True
    if in_agent_home(folder) or folder.name.lower() in _DOCUMENT_FOLDERS:
        return False
    return has_manifest(folder) or (checkout is None and has_rules(folder))


def _or_refuse(source: Source, path: Path) -> Source:
    if any(isinstance(part, Part) for part in source.found):
        return source
    for skipped in source.found:
        if isinstance(skipped, Skipped) and skipped.problem:
            raise InvalidInput(f"Nothing in {path.name} can be read.", skipped.reason)
    raise InvalidInput(
        f"{path.name} holds nothing that Helix can learn from.",
        "Give a repository, a chat export, an agent's history, or notes in Markdown or plain text.",
    )


def in_agent_home(path: Path) -> bool:
    return any(path.is_relative_to(Path.home() / name) for name in _AGENT_HOMES)


def _is_users_own(part: Part) -> bool:
    """Tell whether this is a rule file in an agent's own folder, which holds for every project."""
    return part.format == MARKDOWN and part.file.path is not None and in_agent_home(part.file.path)


def _made_global(record: Record) -> Record:
    return replace(record, scope="global", is_rule=True) if isinstance(record, Fact) else record
