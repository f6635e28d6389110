"""Works out what to show about one memory's code, and stores it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from django.utils import timezone

from memory.anchors import changes, kinds
from memory.anchors.branches import Branches
from memory.anchors.mentions import only_locates
from memory.anchors.trees import Tree
from memory.core import identity
from memory.db.transactions import writing
from memory.models import Anchor, CodeChange, Memory, Outdated
from memory.validation import clean_label

MAX_MARK_CHARS = 180
COMMIT_CHARS = 9


@dataclass
class Verdict:
    problems: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    renamed: list[str] = field(default_factory=list)
    moved: list[Anchor] = field(default_factory=list)


def judge(
    memory: Memory, anchors: Sequence[Anchor], branches: Branches, tree_for: Callable[[str, str], Tree | None]
) -> Verdict:
    verdict = Verdict()
    for anchor in anchors:
        if (home := tree_for(anchor.branch, anchor.commit)) is None:
            continue
        finding = kinds.check(anchor, home)
        if finding.problem:
            if home is branches.latest or kinds.check(anchor, branches.latest).problem:
                verdict.problems.append(finding.problem)
            continue
        if finding.path != anchor.path:
            anchor.path, anchor.commit = finding.path, home.head
            verdict.moved.append(anchor)
        if _is_renamed(anchor):
            verdict.renamed.append(f"{anchor.name} is now {anchor.path}")
        neighbours = [
            each.name for each in anchors if each.kind == Anchor.Kind.SYMBOL and each.said_path == anchor.said_path
        ]
        if only_locates(anchor.name, neighbours, memory.content):
            continue
        if commit := changes.commit_that_changed(anchor, home, branches):
            verdict.changed.append(f"{anchor.name} changed in {commit[:COMMIT_CHARS]}")
    return verdict


def record(memory: Memory, anchors: Sequence[Anchor], verdict: Verdict) -> None:
    """Store a verdict, unless it is known already. An outdated memory is not also marked as changed."""
    member, reason = identity.own().device, _joined(verdict.problems)
    told = {"changed": "" if reason else _joined(verdict.changed), "renamed": _joined(verdict.renamed)}
    mark, change = Outdated.objects.filter(memory=memory), CodeChange.objects.filter(memory=memory, member=member)
    known = mark.values_list("reason", flat=True).first() or "", change.values(*told).first() or dict.fromkeys(told, "")
    if not verdict.moved and known == (reason, told):
        return
    with writing():
        # It may have been confirmed, reworded, moved or purged meanwhile.
        as_judged = Anchor.objects.filter(memory=memory, memory__scope=memory.scope_id, said_at__isnull=False)
        if not as_judged.filter(pk__in=[anchor.pk for anchor in anchors]).exists():
            return
        Anchor.objects.bulk_update(verdict.moved, ["path", "commit"])
        if not reason:
            mark.delete()
        elif not mark.update(reason=reason):
            Outdated.objects.create(memory=memory, member=member, reason=reason, since=timezone.now())
        change.delete()
        if any(told.values()):
            CodeChange.objects.create(memory=memory, member=member, **told)


def _is_renamed(anchor: Anchor) -> bool:
    if anchor.kind != Anchor.Kind.FILE:
        return False
    spelled, path = (f"/{each.strip('/')}" for each in (anchor.name.replace("\\", "/").removeprefix("./"), anchor.path))
    is_absolute = anchor.name.startswith("/") or ":" in anchor.name
    is_as_spelled = spelled.endswith(path) if is_absolute else path.endswith(spelled)
    return not is_as_spelled or (anchor.path != anchor.said_path and path != spelled)


def _joined(parts: list[str]) -> str:
    """Join as many whole parts as fit, since half a path or half a commit's id would mislead."""
    shown = parts[:1]
    for part in parts[1:]:
        if len("; ".join([*shown, part])) <= MAX_MARK_CHARS:
            shown.append(part)
    more = f"; and {len(parts) - len(shown)} more" if len(shown) < len(parts) else ""
    # A part that is too long by itself loses its start, since the commit or the new path is at its end.
    return clean_label("; ".join(shown)[-MAX_MARK_CHARS:] + more, field="reason")
