"""Decides which references a caller gets: those in its checkout, and unasked only those that it does not load."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache as memoise
from functools import cached_property
from pathlib import Path

from django.db.models import Q, QuerySet

from memory.core import runtime, wakeup
from memory.core.stamps import checksum_of, stamp_of
from memory.core.vocabulary import Status
from memory.db.bulk import among
from memory.history.references import digest_of, is_edited
from memory.importers import Document, Role, document_named
from memory.importers.source import in_agent_home
from memory.index import cache
from memory.index.catalog import Filter, Kind
from memory.index.engine import Mask
from memory.models import Memory
from memory.recall.duplicates import words_of
from memory.recall.rows import memories_with_ids
from memory.recall.scans import Choice, ScannedFile, chosen_for
from memory.scopes.resolve import View

MAX_DUE = 200
MAX_COMPARED_BYTES = 1_000_000

_BLOCK_BREAK = re.compile(r"\n\n|^ {0,8}[-*+] |^#.*", re.MULTILINE)
_LABEL = re.compile(r"[^\n]{1,300}?:\s")


@dataclass
class DueChecks:
    """The scopes that were read since their files were last checked, each with the reader's checkout."""

    places: set[tuple[int, Path | None]] = field(default_factory=set)


class References:
    """The references of one request."""

    def __init__(self, view: View) -> None:
        self.view, self.choices = view, chosen_for(view)
        self._in_git = [choice for choice in self.choices if choice.scan.in_checkout]
        # Here a repository's passage needs a scan that holds it. A related project's files are not the caller's.
        self.scanned = {choice.scope_pk for choice in self._in_git} | view.related
        self._blocks_if_changed = memoise(self._compare)
        self._ask_for_check()

    def visible(self, wanted: Filter) -> Mask:
        """Return the rows that pass the filter, less the passages that only another checkout has."""
        catalog = cache.get().catalog
        mask = catalog.visible(wanted)
        if self.scanned:
            followed = Filter(self.scanned, kinds=[Kind.IN_CHECKOUT])
            absent = catalog.visible(followed)[: len(mask)]
            for choice in self._in_git:
                absent[choice.scan.rows[choice.scan.rows < len(absent)]] = False
            mask[: len(absent)] &= ~absent
        return mask

    def narrowed(self, memories: QuerySet[Memory]) -> QuerySet[Memory]:
        """Do to a query what `visible` does to the index."""
        if not self.scanned:
            return memories
        present = among(each for choice in self._in_git for each in choice.scan.paths)
        followed = Q(in_checkout=True, status=Status.ACTIVE, scope__in=self.scanned)
        return memories.exclude(followed & ~Q(id__in=present))

    def served(self, memories: Iterable[Memory]) -> list[Memory]:
        """Keep the notes, and the passages that the caller's files hold at this moment."""
        return [memory for memory in memories if self.is_served(memory)]

    def is_served(self, memory: Memory) -> bool:
        if not memory.in_checkout or memory.status != Status.ACTIVE:
            return True
        if (choice := self._holding(memory)) is None:
            return memory.scope_id not in self.scanned
        path = choice.scan.paths[memory.id]
        if path != memory.path:  # The file has another name on this branch.
            memory.source = path
        blocks = self._blocks_if_changed(choice, path) if choice.is_callers else None
        return blocks is None or not blocks.isdisjoint(_one_line(text) for text in (memory.content, own_words(memory)))

    def document_of(self, memory: Memory) -> Document:
        choice = self._holding(memory)
        if choice is None:
            return document_named(memory.path)
        return self._as_seen(choice, choice.scan.files[choice.scan.paths[memory.id]]).document

    def is_loaded(self, document: Document) -> bool:
        return document.is_loaded_by(self.view.agent, self.view.folder)

    def unloaded(self, memories: Sequence[Memory]) -> list[Memory]:
        """Drop the passages that the agent loads by itself, and whatever says the same as one of those."""
        if not self.choices and not any(memory.path for memory in memories):
            return list(memories)
        return [
            memory
            for memory in memories
            if memory.id in self.edits
            or (
                not (memory.path and self.is_loaded(self.document_of(memory)))
                and self._loaded_wordings.isdisjoint(_wordings(memory))
            )
        ]

    @cached_property
    def edits(self) -> dict[str, Memory]:
        """Return, by id, the passages of loaded files that the user has edited. The agent has only the old words."""
        digests = {digest for file in self.loaded_files for digest in file.passages}
        return {
            memory.id: memory
            for memory in self._loaded_passages
            # The first test spares a query for the attributes of each.
            if digest_of(memory.fingerprint) not in digests and is_edited(memory.attributes, memory.fingerprint)
        }

    def files(self) -> list[ScannedFile]:
        return [file for choice in self.choices for file in self.files_of(choice).values()]

    def files_of(self, choice: Choice) -> dict[str, ScannedFile]:
        return {path: self._as_seen(choice, file) for path, file in choice.scan.files.items()}

    def _as_seen(self, choice: Choice, file: ScannedFile) -> ScannedFile:
        """No agent loads a rule file that lies in another project than the one it works in."""
        return file if choice in self._within_reach else replace(file, document=replace(file.document, loaders=()))

    @cached_property
    def _within_reach(self) -> list[Choice]:
        folder = Path(self.view.caller.folder if self.view.caller else "")
        # A caller with no checkout, such as the playground, stands for an agent in the project that it names.
        stands_in = self.view.project.pk if self.view.project and not self.view.repository else None
        return [
            each
            for each in self.choices
            if each.is_callers
            or each.scope_pk == stands_in
            or folder.is_relative_to(each.scan.root)
            or in_agent_home(each.scan.root)
        ]

    @cached_property
    def loaded_files(self) -> list[ScannedFile]:
        return [file for file in self.files() if self.is_loaded(file.document)]

    @cached_property
    def _loaded_passages(self) -> list[Memory]:
        return memories_with_ids([each for file in self.loaded_files for each in file.passages.values()])

    @cached_property
    def _loaded_wordings(self) -> set[tuple[str, ...]]:
        return {words for memory in self._loaded_passages if memory.id not in self.edits for words in _wordings(memory)}

    def _holding(self, memory: Memory) -> Choice | None:
        return next((choice for choice in self.choices if memory.id in choice.scan.paths), None)

    def _compare(self, choice: Choice, path: str) -> set[str] | None:
        """Return None if the caller's file is the one that was scanned, and else its paragraphs and list items.

        Until the worker has read it again, only a passage that is one of those word for word is served.
        """
        assert self.view.repository
        file, on_disk = choice.scan.files[path], self.view.repository.top / path
        if stamp_of(on_disk) == file.stamp or (file.checksum and checksum_of(on_disk) == file.checksum):
            return None
        wakeup.wake_worker()
        with suppress(OSError):
            if on_disk.is_file() and on_disk.stat().st_size <= MAX_COMPARED_BYTES:
                return set(map(_one_line, _BLOCK_BREAK.split(on_disk.read_text(encoding="utf-8", errors="replace"))))
        return set()

    def _ask_for_check(self) -> None:
        due, top = runtime.get(DueChecks).places, self.view.repository.top if self.view.repository else None
        scopes = {choice.scope_pk for choice in self.choices}
        if top and (project := self.view.project):  # It may hold references that another machine imported.
            scopes.add(project.pk)
        if len(due) < MAX_DUE:
            due.update((scope_pk, top) for scope_pk in scopes)


def unloaded(view: View, memories: Sequence[Memory]) -> list[Memory]:
    """Drop what the calling agent loads by itself."""
    return References(view).unloaded(memories)


def rules_for(view: View, path: str) -> list[Memory]:
    """Return the path-scoped rules for a file, given from the top of the checkout, that the agent does not load."""
    from wcmatch import glob  # Only the file hook pays for it.

    flags = glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB | glob.MATCHBASE | glob.FORCEUNIX
    references = References(view)
    ids = [
        memory_id
        for file in references.files()
        if file.document.role == Role.RULES and glob.globmatch(path, file.document.applies_to, flags=flags)
        for memory_id in file.passages.values()
    ]
    active = sorted(filter(Filter(view.scopes).admits, memories_with_ids(ids)), key=lambda memory: memory.row)
    for memory in active:
        memory.scope = view.scopes[memory.scope_id]
    return references.unloaded(references.served(active))


def own_words(memory: Memory) -> str:
    """Return a passage without the headings that the import put before it."""
    return without_label(memory.content) if memory.path else memory.content


def without_label(passage: str) -> str:
    return passage[label.end() :] if (label := _LABEL.match(passage)) else passage


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _wordings(memory: Memory) -> set[tuple[str, ...]]:
    """Two rule files often hold one sentence under different headings."""
    whole, own = words_of(memory.content), words_of(own_words(memory))
    return {whole, own} if len(own) >= 4 else {whole}
