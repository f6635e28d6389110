"""Finds the rulings that Helix made because of a version, such as folding a moved memory into its new neighbour."""

from itertools import groupby

from memory.core.caller import HELIX
from memory.models import Revision

_RULINGS = ("fold", "supersede", "flag", "unflag")


def caused_by(version: int) -> list[int]:
    """Return the later rulings on what this version changed, leaving out those that someone else's change led to."""
    revisions = Revision.objects.filter(commit_id__gte=version).order_by("commit_id")
    rows = revisions.values_list("commit_id", "commit__actor", "commit__action", "subject").iterator()
    rulings, changed, changed_since = [], set[str](), set[str]()
    for (later, actor, action), group in groupby(rows, key=lambda row: row[:3]):
        subjects = {subject for *_, subject in group}
        if later == version:
            changed = subjects
        elif actor != HELIX:
            changed_since |= subjects
        elif action in _RULINGS and not subjects.isdisjoint(changed) and subjects.isdisjoint(changed_since):
            rulings.append(later)
            changed |= subjects
    return rulings
