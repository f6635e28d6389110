"""Reads the scans of followed files, and picks the ones that stand for a caller's checkout."""

import weakref
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from memory.core import runtime
from memory.core.stamps import branch_at
from memory.db.backend import backend
from memory.db.bulk import fetch_among
from memory.db.raw import fetch
from memory.db.transactions import until_next_write
from memory.importers import Document
from memory.index import cache
from memory.index.engine import Rows
from memory.models import Memory, Scan
from memory.scopes.resolve import View, scope_keys

MAX_LOADED = 32


@dataclass
class ScannedFile:
    document: Document
    stamp: str = ""
    checksum: str = ""  # Empty until its passages are known to be in the store.
    passages: dict[str, str] = field(default_factory=dict)  # Each one's id, by its digest.
    left_out: str = ""  # Why it gave no passage, if it was read and its reader said.

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(**{**data, "document": Document.from_json(data["document"])})


def files_of(scan: Scan) -> dict[str, ScannedFile]:
    return {path: ScannedFile.from_json(data) for path, data in scan.files.items()}


class _Summary(NamedTuple):
    token: str
    scope_uid: str
    repository: str
    root: str
    branch: str
    is_trunk: bool
    is_current: bool


class LoadedScan:
    def __init__(self, summary: _Summary, files: dict[str, ScannedFile]) -> None:
        self.root, self.in_checkout, self.files = Path(summary.root), bool(summary.repository), files
        self.paths = {each: path for path, file in files.items() for each in file.passages.values()}  # By id.
        self.index = weakref.ref(cache.get())  # A new index may have numbered the rows anew.

    @cached_property
    def rows(self) -> Rows:
        return np.array([row for (row,) in fetch_among(Memory, "row", "id", self.paths)], np.int64)


class LoadedScans(dict[str, LoadedScan]):
    """By token."""


class Choice(NamedTuple):
    scope_pk: int
    scan: LoadedScan
    is_callers: bool  # It is of the repository that the caller works in, though perhaps of another checkout.


def chosen_for(view: View) -> list[Choice]:
    """Return one scan for each repository and plain folder that the view's scopes follow."""
    if not (summaries := _summaries()):
        return []
    keys, own = scope_keys(), view.repository
    groups: dict[tuple[int, bool, str], list[_Summary]] = defaultdict(list)
    for each in summaries:
        if (scope_pk := keys.get(each.scope_uid, 0)) in view.scopes and scope_pk not in view.related:
            is_callers = bool(own and each.repository and own.is_known_by(each.repository, each.root))
            project = each.repository.rpartition("\n")[2] or each.root
            groups[scope_pk, is_callers, "" if is_callers else project].append(each)
    return [
        Choice(scope_pk, _loaded(_best(group, own.top if own and is_callers else None)), is_callers)
        for (scope_pk, is_callers, _), group in groups.items()
    ]


def _best(group: list[_Summary], top: Path | None) -> _Summary:
    """Prefer the caller's branch and folder. A caller with no checkout gets the trunk, and else the latest."""
    if top is None or len(group) == 1:
        return max(group, key=lambda each: (each.is_trunk, each.is_current))
    branch, root = branch_at(top), str(top)
    return max(group, key=lambda each: (each.branch == branch, each.root == root, each.is_current, each.is_trunk))


@until_next_write
def _summaries() -> list[_Summary]:
    sql = f"SELECT {', '.join(_Summary._fields)} FROM {Scan._meta.db_table} ORDER BY seen_at DESC"
    return [_Summary(*row) for row in fetch(sql, using=backend.local)]


def _loaded(summary: _Summary) -> LoadedScan:
    kept = runtime.get(LoadedScans)
    if (loaded := kept.get(summary.token)) and loaded.index() is cache.get():
        return loaded
    # Not by its token, which a scan that has just ended may have replaced.
    scan = Scan.objects.filter(scope_uid=summary.scope_uid, root=summary.root, branch=summary.branch).first()
    loaded = LoadedScan(summary, files_of(scan) if scan else {})
    if len(kept) >= MAX_LOADED:
        kept.clear()
    kept[summary.token] = loaded
    return loaded
