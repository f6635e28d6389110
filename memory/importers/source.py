"""Opens a file or folder as one stream of records."""

from collections.abc import Iterator
from pathlib import Path

from memory.errors import InvalidInput, NotFound
from memory.importers import json_objects
from memory.importers.files import File
from memory.importers.formats import documents, helix_lines
from memory.importers.records import Record, Skipped


class Source:
    def __init__(self, file: File) -> None:
        self._file = file
        self.format = "Helix JSON Lines" if json_objects.is_json(file.head) else "Markdown"
        self.folder: Path | None = None

    @property
    def fraction(self) -> float:
        return self._file.bytes_read / max(self._file.size, 1)

    def __iter__(self) -> Iterator[Record]:
        if self.format == "Markdown":
            yield from documents.read(self._file)
            return
        for entry in json_objects.read_objects(self._file):
            yield from [entry] if isinstance(entry, Skipped) else helix_lines.read(entry[1], entry[0])


def open_source(path: Path) -> Source:
    if not path.exists():
        raise NotFound(f"There is no file or folder at {path}.", "Check the path.")
    file = File.at(path, path.name)
    if file.is_binary:
        raise InvalidInput(f"{file.name} is not text.", "Save it as Markdown or plain text.")
    return Source(file)
