"""Passes score between the turns of a conversation, since the answer often sits beside the turn that matches.

Any other memory is scored alone, whatever was written next to it.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from memory.core.vocabulary import MemoryType
from memory.index.catalog import TYPE_CODES, Catalog
from memory.index.engine import Mask
from memory.recall.weights import Weights

# A turn is an episode among other episodes that its source wrote close by, in both order and time.
REACH_ROWS = 24
REACH_MICROSECONDS = 3600 * 1_000_000
MIN_COMPANIONS = 2
MIN_EPISODE_SHARE = 0.75
USUAL_TERMS, MOST_TERMS = 20, 40
_EPISODE = TYPE_CODES[MemoryType.EPISODE]


@dataclass(frozen=True, slots=True)
class Turn:
    thread: int
    terms: int
    before: list[int]  # Nearest first.
    after: list[int]


def turns_among(rows: Sequence[int], catalog: Catalog, mask: Mask) -> dict[int, Turn]:
    columns, wanted = catalog.columns, np.array(rows, np.int64)
    episodes = wanted[columns["type"][wanted] == _EPISODE]
    if not len(episodes):
        return {}
    offsets = np.array([offset for offset in range(-REACH_ROWS, REACH_ROWS + 1) if offset])
    nearby = episodes[:, None] + offsets
    nearby[(nearby < 0) | (nearby >= len(mask))] = 0  # No memory has row 0.
    same_thread = columns["thread"][nearby] == columns["thread"][episodes, None]
    time_apart = np.abs(columns["valid_from"][nearby] - columns["valid_from"][episodes, None])
    companions = same_thread & (time_apart < REACH_MICROSECONDS)
    fellow_episodes = companions & (columns["type"][nearby] == _EPISODE)
    is_turn = fellow_episodes.sum(axis=1) >= np.maximum(MIN_EPISODE_SHARE * companions.sum(axis=1), MIN_COMPANIONS)
    turns = {}
    visible_neighbours = np.where(fellow_episodes & mask[nearby], nearby, 0)
    for row, beside in zip(episodes[is_turn].tolist(), visible_neighbours[is_turn].tolist(), strict=True):
        before, after = list(filter(None, beside[:REACH_ROWS])), list(filter(None, beside[REACH_ROWS:]))
        turns[row] = Turn(int(columns["thread"][row]), int(columns["length"][row]), before[:-3:-1], after[:2])
    return turns


def pass_to_neighbours(seeds: Mapping[int, float], turns: Mapping[int, Turn], weights: Weights) -> dict[int, float]:
    gains: dict[int, float] = defaultdict(float)
    for row in seeds.keys() & turns.keys():
        for side, weight in ((turns[row].before, weights.previous_turn), (turns[row].after, weights.next_turn)):
            for distance, neighbour in enumerate(side, 1):
                gains[neighbour] += seeds[row] * weight / distance
    return gains


def pass_to_whole(seeds: Mapping[int, float], turns: Mapping[int, Turn], weights: Weights) -> dict[int, float]:
    """Give each turn a gain from the best seed in its conversation, and from its own length."""
    best: dict[int, float] = defaultdict(float)
    for row in seeds.keys() & turns.keys():
        best[turns[row].thread] = max(best[turns[row].thread], seeds[row])
    return {
        row: weights.same_conversation * best[turn.thread]
        + weights.substance * math.log(min(max(turn.terms, 1), MOST_TERMS) / USUAL_TERMS)
        for row, turn in turns.items()
    }
