"""Pairs a memory with its neighbours, and gets the judge's rulings on the pairs that are worth its time."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from memory.core.fingerprints import normal_form
from memory.core.vocabulary import MemoryType, Status
from memory.judge import Ruling, Verdict, rule_on
from memory.learning import packages
from memory.learning.consolidation import neighbours
from memory.learning.consolidation.claims import Claim, claims_of, in_order_said
from memory.models import Memory

# Nine in ten corrections and duplicates are this near. The rest are found if nothing is nearer.
CLOSE_COSINE = 0.5
MAX_JUDGED = 4
PAIRS_PER_FETCH = 32

Pair = tuple[Claim, Claim]


@dataclass(frozen=True)
class Comparison:
    memory_id: str
    newest_row: int | None  # Later memories are left out.
    pairs: list[Pair]  # Each in the order said; the nearest first.
    judged: list[Pair]

    @property
    def ids(self) -> set[str]:
        return {claim.id for pair in self.pairs for claim in pair}

    def renewed(self, memory_id: str = "") -> "Comparison | None":
        """Compare the same memory again as things now stand, or the one that it was folded into."""
        return compare(memory_id or self.memory_id, newest_row=self.newest_row)


class Rulings:
    """Keeps the judge's rulings by their texts, so that a pair which comes up again is not judged again."""

    def __init__(self) -> None:
        self._by_texts: dict[tuple[str, str], Ruling] = {}

    def fetch(self, comparisons: Iterable[Comparison]) -> None:
        texts = [(old.text, new.text) for comparison in comparisons for old, new in comparison.judged]
        if missing := [pair for pair in texts if pair not in self._by_texts]:
            self._by_texts.update(zip(missing, rule_on(missing), strict=True))

    def fetch_as_they_come(self, comparisons: Iterable[Comparison]) -> list[Comparison]:
        """Have the judge weigh one batch while the next is being looked up, and return them all."""
        batches: list[list[Comparison]] = [[]]
        with ThreadPoolExecutor(1, thread_name_prefix="helix-judge") as judging:
            fetches = []
            for comparison in comparisons:
                batches[-1].append(comparison)
                if sum(len(each.judged) for each in batches[-1]) >= PAIRS_PER_FETCH:
                    fetches.append(judging.submit(self.fetch, batches[-1]))
                    batches.append([])
            for fetch in fetches:
                fetch.result()
        self.fetch(batches[-1])
        return [comparison for batch in batches for comparison in batch]

    def on(self, old: Claim, new: Claim, comparison: Comparison) -> Ruling | None:
        """Return the ruling on a pair, or None if the two cannot bear on each other."""
        if normal_form(old.text) == normal_form(new.text):
            return Ruling(Verdict.DUPLICATE, "the same text")
        if (old, new) in comparison.judged:
            return self._by_texts[old.text, new.text]
        return Ruling(Verdict.DISTINCT, "others are nearer") if _are_comparable(old, new) else None


def compare(memory_id: str, *, earlier_only: bool = False, newest_row: int | None = None) -> Comparison | None:
    """Return None if the memory is no active note, or has no neighbours."""
    memory = Memory.objects.filter(id=memory_id, status=Status.ACTIVE, path="").first()
    if memory is None:
        return None
    newest_row = memory.row if earlier_only else newest_row
    cosines = neighbours.around(memory, newest_row=newest_row)
    claims = claims_of([memory_id, *cosines]) if cosines else {}
    if memory_id not in claims:
        return None
    pairs = {other: in_order_said(claims[memory_id], claims[other]) for other in cosines if other in claims}
    comparable = [other for other, pair in pairs.items() if _are_comparable(*pair)]
    close = [other for other in comparable if (cosines[other] or CLOSE_COSINE) >= CLOSE_COSINE]
    judged = [pairs[other] for other in close[:MAX_JUDGED] or comparable[:1]]
    return Comparison(memory_id, newest_row, list(pairs.values()), judged)


def _are_comparable(old: Claim, new: Claim) -> bool:
    is_episode = MemoryType.EPISODE in (old.state.type, new.state.type)
    return not is_episode and not packages.are_apart(old.state, new.state)
