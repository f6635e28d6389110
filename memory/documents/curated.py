"""Finds the passages that the user acted on and that have left their place, so that the act follows their words."""

from collections import Counter
from collections.abc import Collection, Iterable

from django.db.models import Q, QuerySet

from memory.core.vocabulary import Status
from memory.db.bulk import among
from memory.documents.passages import Passage
from memory.learning import belief
from memory.models import Memory, Outdated, Revision, Scope
from memory.recall.references import without_label

NO_LONGER_SAID = " no longer says this"


def among_ids(scope: Scope, ids: Collection[str]) -> dict[str, str]:
    """Return the texts of those that were pinned, edited, forgotten, moved or purged. A purged one has none."""
    acted_on = Q(pinned=True) | Q(status=Status.FORGOTTEN) | Q(provenance__extractor=belief.EDIT) | ~Q(scope=scope.pk)
    texts = Memory.objects.filter(acted_on, id__in=among(ids)).values_list("id", "content")
    return dict.fromkeys(purged_among(ids), "") | dict(texts)


def purged_among(ids: Iterable[str]) -> set[str]:
    tombstones = Revision.objects.filter(kind=Revision.Kind.TOMBSTONE, subject__in=among(ids))
    return set(tombstones.values_list("subject", flat=True))


def awaiting_review(scope: Scope) -> QuerySet[Outdated]:
    """Return the marks of the pinned or edited passages that became notes when their files dropped them."""
    notes = Outdated.objects.filter(memory__scope=scope.pk, memory__status=Status.ACTIVE, memory__path="")
    return notes.filter(reason__endswith=NO_LONGER_SAID)


class Displaced:
    """Gives each such passage's id to one passage with the same words, under whatever heading and in whatever file."""

    def __init__(self) -> None:
        self._ids: dict[str, str] = {}
        self._taken: set[str] = set()
        self._new_wordings: Counter[str] = Counter()

    def add(self, memory_id: str, digest: str, text: str) -> None:
        keys = (digest, text, _under_last_heading(text), without_label(text))
        self._ids |= dict.fromkeys(filter(None, keys), memory_id)

    def expect(self, new: Iterable[Passage]) -> None:
        self._new_wordings.update(passage.fact.own_words for passage in new)

    def take(self, passage: Passage) -> str | None:
        """Words that stand under several headings are told apart by the last of them."""
        words = passage.fact.own_words
        key = words if self._new_wordings[words] <= 1 else _under_last_heading(passage.fact.content)
        found = self._ids.get(passage.digest) or self._ids.get(key)
        if found is None or found in self._taken:
            return None
        self._taken.add(found)
        return found


def _under_last_heading(text: str) -> str:
    words = without_label(text)
    return text.removesuffix(words).rpartition(" > ")[2] + words
