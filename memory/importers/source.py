"""Opens a file, an archive or a folder as one stream of records."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from memory.core.errors import InvalidInput, NotFound
from memory.importers import folders, repository
from memory.importers.detection import DECISION_RECORD, MARKDOWN, Part, detect
from memory.importers.files import File
from memory.importers.folders import Found
from memory.importers.formats import manifests
from memory.importers.links import in_order
from memory.importers.records import Fact, Record, Skipped

REPOSITORY = "Repository"
_AGENT_HOMES = (".claude", ".codex", ".gemini")


class Source:
    """Streams the records of the files found. `folder` is the project that they belong to, if any."""

    def __init__(self, found: list[Found], format: str = "", folder: Path | None = None) -> None:
        parts = [part for part in found if isinstance(part, Part)]
        self.format = format or ", ".join(sorted({part.format for part in parts}))
        self.folder = folder
        self._found = found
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

    def _records(self) -> Iterator[Record]:
        self._finished_bytes, self._fraction = 0, 0.0
        for part in self._found:
            if isinstance(part, Skipped):
                yield part
                continue
            self._reading = replace(part.file)
            try:
                records = part.read(self._reading)
                yield from map(_made_global, records) if _is_users_own(part) else records
            except InvalidInput as error:
                yield Skipped(str(error), part.file.name, problem=True)
            self._reading = None
            self._finished_bytes += part.file.size


def open_source(path: Path) -> Source:
    # Not resolved: a CLAUDE.md that is a link still belongs to the project that it is in.
    path = Path(os.path.normpath(path.absolute()))
    try:
        if path.is_dir():
            return _open_folder(path)
        if path.is_file():
            return _open_file(path)
        if path.exists():
            raise InvalidInput(f"{path.name} is a pipe or a device.", "Save its output to a file, and ingest that.")
    except OSError as error:
        raise InvalidInput(f"Cannot read {path}: {error.strerror}.", "Check its permissions.") from error
    raise NotFound(f"There is no file or folder at {path}.", "Check the path.")


def _open_folder(path: Path) -> Source:
    checkout = None if _in_agent_home(path) else repository.checkout_of(path)
    if repository.is_repository(path) and not _in_agent_home(path) and not folders.is_agent_home(path):
        found = repository.in_repository(path, checkout or path)
        if _has_parts(found):
            return Source(found, REPOSITORY, path)
    found = folders.in_folder(path)
    of_project = checkout is not None and any(
        part.format == DECISION_RECORD or repository.is_rule_file(path / part.file.name, checkout)
        for part in found
        if isinstance(part, Part)
    )
    return Source(_or_refuse(found, path), folder=path if of_project else None)


def _open_file(path: Path) -> Source:
    with path.open("rb") as stream:
        if stream.read(4) in (b"PK\x03\x04", b"PK\x05\x06"):
            return Source(_or_refuse(folders.in_archive(path), path))
    checkout = None if _in_agent_home(path) else repository.checkout_of(path.parent)
    root = checkout or path.parent
    file = File.at(path, path.name)
    in_project = replace(file, name=path.relative_to(root).as_posix())
    if path.name in manifests.READERS:
        return Source([Part("Manifest", in_project, manifests.read)], folder=checkout)
    part = detect(file)
    if part.format == DECISION_RECORD:
        return Source([replace(part, file=in_project)], folder=checkout)
    if part.format == MARKDOWN and repository.is_rule_file(path, root):
        # The user named this file, so it is read even if it is a link that leads out of the project.
        found: list[Found] = [*repository.with_imports(path, root, set())] if folders.is_inside(path, root) else [part]
        return Source(found, folder=checkout)
    return Source([part])


def _has_parts(found: list[Found]) -> bool:
    return any(isinstance(part, Part) for part in found)


def _or_refuse(found: list[Found], path: Path) -> list[Found]:
    if _has_parts(found):
        return found
    for skipped in found:
        if isinstance(skipped, Skipped) and skipped.problem:
            raise InvalidInput(f"Nothing in {path.name} can be read.", skipped.reason)
    raise InvalidInput(
        f"{path.name} holds nothing that Helix can learn from.",
        "Give a repository, a chat export, an agent's history, or notes in Markdown or plain text.",
    )


def _in_agent_home(path: Path) -> bool:
    return any(path.is_relative_to(Path.home() / name) for name in _AGENT_HOMES)


def _is_users_own(part: Part) -> bool:
    """Tell whether this is a rule file in an agent's own folder, which holds for every project."""
    return part.format == MARKDOWN and part.file.path is not None and _in_agent_home(part.file.path)


def _made_global(record: Record) -> Record:
    return replace(record, scope="global", is_rule=True) if isinstance(record, Fact) else record
