"""Ranks passages by their files, and merges them with the notes so that neither kind buries the other."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from memory.recall.score import Hit
from memory.recall.weights import Weights

COMPARED_PASSAGES = 24
SUPPORTERS = 2


def by_file(matches: Mapping[int, float], files: Mapping[int, int], weights: Weights) -> dict[int, float]:
    """Return what each passage gains or loses by its file.

    A file that matches in several places is about the query, so its best passage gains. Its others lose, which leaves
    room for the best of other files.
    """
    ranked = sorted(matches, key=lambda row: (-matches[row], -row))
    floor = matches[ranked[:COMPARED_PASSAGES][-1]]
    passages = defaultdict(list)
    for row in ranked:
        passages[files[row]].append(row)
    gains = {}
    for best, *others in passages.values():
        gains[best] = weights.same_file * sum(max(matches[row] - floor, 0) for row in others[:SUPPORTERS])
        gains.update(dict.fromkeys(others, -weights.repeated_file))
    return gains


def merge(ranked: Sequence[Hit], weights: Weights) -> list[Hit]:
    """Order notes and references by how far each stands out from its own kind."""
    notes, references = [hit for hit in ranked if not hit.memory.path], [hit for hit in ranked if hit.memory.path]
    if not (notes and references):
        return list(ranked)
    for place, hit in enumerate(references):
        hit.score.meaning -= hit.score.background - notes[0].score.background
        hit.score.background = notes[0].score.background
        hit.score.subject -= weights.note
        hit.score.graph -= weights.place * place
    return sorted(ranked, key=lambda hit: -hit.score.total)
