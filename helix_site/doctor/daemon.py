"""Runs the checks that only the daemon can make."""

from collections.abc import Iterator

from django.db import DatabaseError

from helix_site.daemon import team
from helix_site.doctor.check import Check
from memory import judge
from memory.core import identity, options
from memory.core.errors import HelixError, Unavailable, explain
from memory.core.phrasing import counted, memories
from memory.db import members
from memory.db.backend import backend
from memory.diagnostics import health
from memory.embedding import download, selection
from memory.index import rebuild, space
from memory.llm import providers, router
from memory.modelhost import is_installed
from memory.models import Job
from strands import live, monitor
from strands.sync import runner


def check_daemon() -> Iterator[Check]:
    try:
        live.current().require_unreplaced()
        report = health.report()
    except (HelixError, DatabaseError) as error:
        problem = explain(error)
        yield Check("store", "failed", problem.message, problem.hint)
        return
    yield Check("store", "ok", f"{memories(report.memories)}, at version {report.strand_version:,}.")
    if backend.is_team:
        names = ", ".join(members.present())
        yield Check("team", "ok", f"Postgres at {team.database_label()}. You are {identity.own().name}, of: {names}.")
    yield _index()
    yield _embeddings()
    yield _judge()
    yield _full_extra()
    yield from _providers()
    yield _queue(report)
    for name, failure in runner.failures().items():
        yield Check("sync", "failed", f"{name}: {failure}", "See `helix sync status`.")
    for name, text in monitor.problems().items():
        cause, _, fix = text.rpartition(". ")
        yield Check(name, "failed", f"{cause}.", fix)


def _index() -> Check:
    if rebuild.is_degraded():
        return Check("index", "warning", "It is being rebuilt from the text.", "`helix wait` returns when it is done.")
    if backend.is_team:
        return Check("index", "ok", "Keywords in Postgres full-text search, vectors in pgvector.")
    return Check("index", "ok", "Keywords in FTS5, vectors in sqlite-vec.")


def _embeddings() -> Check:
    if mismatch := space.mismatch():
        return Check("embeddings", "failed", f"{mismatch.message} Search is by keyword.", mismatch.hint)
    if download.running():
        detail = "The model is downloading; until then search is by keyword."
        return Check("embeddings", "warning", detail, "`helix wait` returns when it is here.")
    if download.is_needed():
        detail = "The model could not be downloaded, so search is by keyword."
        return Check("embeddings", "warning", detail, "Go online once, then run `helix stop` and `helix`.")
    try:
        selection.try_again_now()
        made_in, _ = selection.embed(["a check"])
    except Unavailable as error:
        return Check("embeddings", "failed", f"{error.message} Search is by keyword.", error.hint)
    return Check("embeddings", "ok", made_in)


def _judge() -> Check:
    if notice := judge.notice():
        return Check("judge", "warning", notice, "Its model downloads on first use, so go online once.")
    return Check("judge", "ok", "On." if options.current().judge_model else "Off, so corrections are only flagged.")


def _full_extra() -> Check:
    if is_installed():
        return Check("full extra", "ok", "Installed.")
    fix = 'To use one, run `pip install ".[full]"` in the checkout, then `helix stop`.'
    return Check("full extra", "ok", "Not installed. Only other local embedding models need it.", fix)


def _providers() -> Iterator[Check]:
    """Check each provider's settings and last failure without calling it, which would cost money."""
    for provider in providers.configured():
        if problem := router.problem_of(provider):
            fix = "Until then rules work alone. `helix config` shows its settings."
            yield Check(f"{provider.name} provider", "failed", problem, fix)
        else:
            yield Check(f"{provider.name} provider", "ok", f"{provider.label} is set up. {provider.warning}".strip())


def _queue(report: health.Health) -> Check:
    if failed := Job.objects.filter(attempts__gt=0).order_by("-attempts").first():
        detail = f"{counted(report.failed_jobs, 'job')} failed and will be tried again; no text is lost. {failed.error}"
        return Check("queue", "failed", detail, "The cause is in HELIX_HOME/logs/daemon.log.")
    return Check("queue", "ok", f"{report.pending:,} waiting.")
