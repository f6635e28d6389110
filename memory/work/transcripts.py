"""Follows a transcript while its agent writes it. It has what no hook reports, such as why a command was refused."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from memory.importers import Record
from memory.importers.formats import claude_code, codex, gemini
from memory.importers.json_objects import Object, mapping
from memory.importers.steps import Step

MAX_READ_BYTES = 16 * 1024 * 1024  # At a time. Anything older is passed over.
_Reader = Callable[[Object, str], Iterator[Record]]
_READERS: dict[str, Callable[[], _Reader]] = {
    claude_code.AGENT: claude_code.Transcript,
    codex.AGENT: codex.Rollout,
    gemini.AGENT: gemini.Chat,
}


class Transcript:
    def __init__(self, agent: str, position: int) -> None:
        self.position = position
        self._make_reader = _READERS.get(agent)
        self._reader = self._make_reader() if self._make_reader else None

    def new_steps(self, path: str) -> list[Step]:
        """Return the steps written since the last call. A file that is missing or unreadable has none."""
        with suppress(OSError, ValueError, RecursionError):
            if self._reader and Path(path).is_file():
                return self._in_document(Path(path)) if path.endswith(".json") else self._in_lines(Path(path))
        return []

    def _in_lines(self, path: Path) -> list[Step]:
        assert self._reader
        size = path.stat().st_size
        start = max(self.position if self.position <= size else 0, size - MAX_READ_BYTES)
        with path.open("rb") as file:
            file.seek(start)
            lines = file.read(MAX_READ_BYTES).splitlines(keepends=True)
        steps: list[Step] = []
        for line in lines:
            try:
                entry = mapping(json.loads(line))
            except (ValueError, RecursionError):
                if not line.endswith(b"\n"):  # It is still being written.
                    break
                entry = {}
            steps += (record for record in self._reader(entry, "") if isinstance(record, Step))
            start += len(line)
        self.position = start
        return steps

    def _in_document(self, path: Path) -> list[Step]:
        assert self._make_reader
        if path.stat().st_size > MAX_READ_BYTES:
            return []
        records = self._make_reader()(mapping(json.loads(path.read_bytes())), "")
        steps = [record for record in records if isinstance(record, Step)]
        new, self.position = steps[self.position :], len(steps)
        return new
