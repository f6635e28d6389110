"""Counts what an import kept, already knew and left out."""

from dataclasses import dataclass, field

from memory.core.storable import storable
from memory.importers import Fact, Skipped

MAX_LISTED = 50


@dataclass(frozen=True)
class Preview:
    content: str
    type: str
    scope: str


@dataclass(frozen=True)
class StaleMemory:
    id: str
    content: str


@dataclass
class IngestReport:
    format: str
    dry_run: bool
    added: int = 0
    already_known: int = 0
    skipped: dict[str, int] = field(default_factory=dict)
    skipped_files: dict[str, int] = field(default_factory=dict)  # Those of `skipped` that are whole files.
    problem_count: int = 0
    problems: list[str] = field(default_factory=list)
    preview: list[Preview] = field(default_factory=list)
    scopes: list[str] = field(default_factory=list)
    archived: int = 0  # Passages that their files no longer hold.
    leftovers: list[StaleMemory] = field(default_factory=list)  # The first of those.

    def count(self, fact: Fact, scope: str, *, is_new: bool) -> None:
        if is_new:
            self.added += 1
        else:
            self.already_known += 1
        if scope not in self.scopes:
            self.scopes.append(scope)
        if is_new and len(self.preview) < MAX_LISTED:
            self.preview.append(Preview(fact.content, fact.type or "", scope))

    def skip(self, skipped: Skipped) -> None:
        if skipped.problem:
            self.problem_count += 1
            if len(self.problems) < MAX_LISTED:
                self.problems.append(storable(f"{skipped.where}: {skipped.reason}"))
            return
        self.skipped[skipped.reason] = self.skipped.get(skipped.reason, 0) + 1
        if skipped.is_file:
            self.skipped_files[skipped.reason] = self.skipped_files.get(skipped.reason, 0) + 1

    def note_archived(self, texts: dict[str, str]) -> None:
        self.archived = len(texts)
        self.leftovers = [StaleMemory(*each) for each in list(texts.items())[:MAX_LISTED]]
