"""Records each project's working copies on this machine, learned from the folders that callers work in."""

from pathlib import Path

from django.utils import timezone

from memory.core.caller import HELIX, Caller
from memory.db.transactions import writing_locally
from memory.models import Checkout, Scope
from memory.scopes.repository import repository_at
from memory.scopes.resolve import view_for

MAX_PER_SCOPE = 8


def register(folder: str) -> Checkout | None:
    """Record the working copy that holds a folder. Return None outside a repository, or if it has no scope yet."""
    repository = repository_at(folder)
    if repository is None or not repository.has_storable_path or (scope := _scope_of(repository.top)) is None:
        return None
    with writing_locally():
        Checkout.objects.filter(folder=str(repository.top)).exclude(scope=scope).delete()
        seen = {"scope": scope, "seen_at": timezone.now()}
        return Checkout.objects.update_or_create(folder=str(repository.top), defaults=seen)[0]


def of_scope(scope_pk: int) -> list[Checkout]:
    """Return a project's working copies, the most recently used first.

    One that is gone, or now holds another project, is dropped and marks nothing outdated.
    """
    kept: list[Checkout] = []
    for checkout in Checkout.objects.filter(scope_id=scope_pk).order_by("-seen_at"):
        top = Path(checkout.folder)
        scope = _scope_of(top) if (top / ".git").exists() else None
        if scope and scope.pk == scope_pk and len(kept) < MAX_PER_SCOPE:
            kept.append(checkout)
            continue
        with writing_locally():
            if scope and scope.pk != scope_pk:
                Checkout.objects.filter(pk=checkout.pk).update(scope=scope, anchored_version=0)
            else:
                checkout.delete()
    return kept


def _scope_of(top: Path) -> Scope | None:
    view = view_for(Caller(HELIX, str(top)))
    return next((scope for scope in view.scopes.values() if not scope.is_global), None)
