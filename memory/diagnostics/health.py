"""Reports how the store and its background work are doing."""

from dataclasses import dataclass
from typing import Any, Literal

from django.db.models import Count, Exists, OuterRef, Q

from memory import judge
from memory.core import outages, runtime
from memory.core.phrasing import counted
from memory.core.vocabulary import Status
from memory.documents import following
from memory.embedding import download, selection
from memory.history.commits import current_version
from memory.index import rebuild, space, vectors
from memory.jobs import tasks
from memory.learning import consolidation, contradictions
from memory.llm import router
from memory.models import Commit, Edge, IndexState, Job, Memory, Strand, Unembedded
from memory.scopes.resolve import View

SCHEMA_VERSION = 1


@dataclass(frozen=True)
class Health:
    state: Literal["ok", "degraded"]
    memories: int
    notes: int  # Those of them that are no passage of a file.
    pending: int  # Work that will finish by itself; `helix wait` waits for this to reach 0.
    unembedded: int
    failed_jobs: int
    strand_version: int
    embedding_space: str
    download: float | None
    notices: list[str]


def report() -> Health:
    fetching, rebuilding, mismatch = download.running(), rebuild.is_degraded(), space.mismatch()
    error, own_space = mismatch or selection.last_error(), selection.current().space
    unembedded, failed = Unembedded.objects.count(), Job.objects.filter(attempts__gt=0).count()
    is_missing = download.is_needed()
    checks = following.pending()  # Read before the queue, since a check that ends may add to it.
    notices = []
    if fetching:
        notices.append("Downloading the embedding model; search is by keyword until it arrives.")
    elif is_missing:
        notices.append("The embedding model could not be downloaded, so search is by keyword. Helix keeps trying.")
    elif error:
        notices.append(f"Search is by keyword only. {error}")
    if rebuilding:
        notices.append("The search index is being rebuilt from the text.")
    refusal = runtime.get(outages.Outage).error
    if isinstance(refusal, outages.DatabaseRefuses):  # Any other outage must be over.
        notices.append(f"Background work is held up. {refusal}")
    if failed:
        notices.append(f"{counted(failed, 'queued job')} failed and will be tried again. No text is lost.")
    queued = (
        checks
        + Job.objects.filter(attempts=0)
        .exclude(kind__in=[consolidation.JOB, contradictions.JOB] if mismatch else [])
        .count()
    )
    embeddable = 0 if (error or is_missing) else unembedded
    running = len(tasks.running())
    is_changing_model = IndexState.get().space != own_space and not mismatch
    under_way = [fetching is not None, rebuilding, is_changing_model, vectors.needs_building()]
    active = Memory.objects.filter(status=Status.ACTIVE)
    return Health(
        state="degraded" if notices else "ok",
        **active.aggregate(memories=Count("*"), notes=Count("row", filter=Q(path=""))),
        pending=queued + embeddable + running + under_way.count(True),
        unembedded=unembedded,
        failed_jobs=failed,
        strand_version=current_version(),
        embedding_space=own_space,
        download=fetching.fraction if fetching else None,
        notices=[*notices, *filter(None, [judge.notice()]), *router.notices()],
    )


def manifest(view: View) -> dict[str, Any]:
    """Describe the strand. The counts cover only what the view may see."""
    memories = Memory.objects.filter(scope__in=view.scopes, status=Status.ACTIVE)
    by_type = dict(memories.values_list("type").annotate(Count("row")))
    ends_in_view = Exists(Memory.objects.filter(id=OuterRef("target"), scope__in=view.scopes))
    return {
        "schema_version": SCHEMA_VERSION,
        "strand_id": Strand.get().uid,
        "version": current_version(),
        "history_head": Commit.objects.values_list("hash", flat=True).last(),
        "embedding_space": selection.current().space,
        "scope": view.name,
        "counts": {
            "memories": sum(by_type.values()),
            "by_type": by_type,
            "edges": Edge.objects.filter(ends_in_view, memory__scope__in=view.scopes).count(),
        },
    }
