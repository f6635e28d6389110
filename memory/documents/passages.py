"""Reads the documents of a source into checked and redacted passages."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from memory.core.errors import InvalidInput
from memory.core.fingerprints import fingerprint
from memory.core.vocabulary import Relation
from memory.documents.cleaning import cleaned
from memory.history.references import MAX_PATH_CHARS, digest_of
from memory.importers import Fact, Link, Role, Skipped, Source
from memory.importers.detection import Part
from memory.importers.links import in_order
from memory.jobs import priority
from memory.validation import clean_label

Passages = Iterator["Passage"]


@dataclass(frozen=True)
class FoundFile:
    source: Source
    part: Part
    target: str

    @property
    def path(self) -> str:
        return self.part.file.name

    @property
    def is_decision(self) -> bool:
        return self.part.document is not None and self.part.document.role == Role.DECISION


@dataclass(frozen=True)
class Passage:
    fact: Fact
    file: FoundFile

    @property
    def digest(self) -> str:
        """A superseded decision counts as another passage, so that two branches can disagree about its status."""
        return digest_of(fingerprint(self.fact.content)) + ("-" if self.fact.superseded else "")


class Reader:
    """Yields the passages of files, and collects the links between them."""

    def __init__(self, on_skip: Callable[[Skipped], None], *, counts_secrets: bool) -> None:
        self.links: list[Link] = []
        self.unreadable: dict[str, str] = {}  # The reason, by path.
        self.left_out: dict[str, str] = {}  # The same for sound files that gave no passage.
        self._on_skip, self._counts_secrets = on_skip, counts_secrets

    def passages(self, files: Sequence[FoundFile]) -> Passages:
        for file in files:
            if not file.is_decision:
                yield from self._read(file)
        yield from self._decisions([file for file in files if file.is_decision])

    def _decisions(self, files: Sequence[FoundFile]) -> Passages:
        """Read them all first, since a later record may be the only one to say that an earlier is superseded."""
        found = [passage for file in files for passage in self._read(file)]
        records = list(in_order([*(passage.fact for passage in found), *self.links]))
        self.links = [record for record in records if isinstance(record, Link)]
        for skipped in (record for record in records if isinstance(record, Skipped)):
            self._on_skip(skipped)
        replaced = {link.to_key for link in self.links if link.relation == Relation.SUPERSEDES}
        for passage in found:
            is_replaced = passage.fact.superseded or passage.fact.key in replaced
            yield replace(passage, fact=replace(passage.fact, superseded=is_replaced))

    def _read(self, file: FoundFile) -> Passages:
        if len(file.path) > MAX_PATH_CHARS:
            self._on_skip(Skipped(f"a path of over {MAX_PATH_CHARS} characters", file.path, is_file=True))
            return
        problem, reason, has_passage = "", "", False
        for record in file.source.read(file.part):
            priority.yield_to_callers()
            if isinstance(record, Link):
                self.links.append(record)
            elif isinstance(record, Skipped):
                problem, reason = record.reason if record.problem else problem, record.reason
                self._on_skip(record)
            elif isinstance(record, Fact):
                has_passage = True
                try:
                    fact = cleaned(record, counts_secrets=self._counts_secrets)
                    yield Passage(replace(fact, heading=clean_label(fact.heading[:200], field="heading")), file)
                except InvalidInput as error:
                    self._on_skip(Skipped(str(error), record.where, problem=True))
        if problem and not has_passage:
            self.unreadable[file.path] = problem
        elif reason and not has_passage:
            self.left_out[file.path] = reason
