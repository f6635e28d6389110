"""Runs the checks that read the whole store. Writers wait meanwhile."""

from collections.abc import Callable, Iterator

from django.db import DatabaseError

from helix_site.doctor.check import Check
from memory.core.errors import explain
from memory.diagnostics import consistency
from memory.history.verify import first_broken_version
from memory.index import rebuild


def check_deeply() -> Iterator[Check]:
    checks: dict[str, Callable[[str], Check]] = {"history": _history, "memories": _memories, "index contents": _indexes}
    for name, check in checks.items():
        try:
            yield check(name)
        except DatabaseError as error:
            problem = explain(error)
            yield Check(name, "failed", problem.message, problem.hint)


def _history(name: str) -> Check:
    if (version := first_broken_version()) is not None:
        return Check(name, "failed", f"The chain breaks at version {version:,}.", "Run `helix backups restore`.")
    return Check(name, "ok", "Every version matches its hash.")


def _memories(name: str) -> Check:
    if count := consistency.history_mismatches():
        return Check(name, "failed", f"{count:,} differ from their history.", "Run `helix repair`.")
    return Check(name, "ok", "Each is what its history says.")


def _indexes(name: str) -> Check:
    if rebuild.is_degraded():
        return Check(name, "warning", "Not compared during a rebuild.", "Run `helix wait`, then check again.")
    if wrong := consistency.index_mismatches():
        counts = ", ".join(f"the {index} of {count:,}" for index, count in wrong.items())
        return Check(name, "failed", f"These differ from the memories' text: {counts}.", "Run `helix reindex`.")
    return Check(name, "ok", "Keywords, filters and vectors match the text.")
