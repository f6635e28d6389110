"""Reads the labelled pairs, splits them, and derives more from each group that shares an older note."""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

DATA = Path(__file__).with_name("data")
HELD_BACK_ONE_IN = 12
# A fold may keep either wording, so a pair that can be read backwards is learned both ways.
_SYMMETRIC = ("duplicate", "coexist")
REWORDED_SHARE = 0.3
DERIVED_SHARE = 0.08


class Pair(NamedTuple):
    old: str
    new: str
    expect: str

    @property
    def is_held_back(self) -> bool:
        """Pairs that share an older note stay on one side of the split."""
        return zlib.crc32(self.old.encode()) % HELD_BACK_ONE_IN == 0


def read_pairs(*paths: Path) -> list[Pair]:
    rows = [json.loads(line) for path in paths for line in path.read_text(encoding="utf-8").splitlines()]
    return [Pair(row["old"], row["new"], row["expect"]) for row in rows]


def varied(pairs: list[Pair], random: Random) -> list[Pair]:
    """Draw one epoch: each pair in one of its equivalent forms, and a sample of the pairs that follow from them."""
    groups: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for pair in pairs:
        groups[pair.old][pair.expect].append(pair.new)
    epoch = [_equivalent(pair, groups[pair.old]["duplicate"], random) for pair in pairs]
    derived = [pair for old, news in groups.items() for pair in _derived(old, news, random)]
    epoch += random.sample(derived, min(len(derived), int(len(pairs) * DERIVED_SHARE)))
    return [Pair(_restyled(old, random), _restyled(new, random), expect) for old, new, expect in epoch]


def _equivalent(pair: Pair, rewordings: list[str], random: Random) -> Pair:
    old, new, expect = pair
    others = [text for text in rewordings if text != new]
    if others and random.random() < REWORDED_SHARE:
        old = random.choice(others)
    is_swapped = expect in _SYMMETRIC and random.random() < (0.5 if expect == "duplicate" else 0.25)
    return Pair(new, old, expect) if is_swapped else Pair(old, new, expect)


def _derived(old: str, news: dict[str, list[str]], random: Random) -> Iterator[Pair]:
    """Join a compatible note to one side. Each result tests that every fact of a note is accounted for."""
    if not news["coexist"]:
        return
    aside = random.choice(news["coexist"])
    for correction in news["supersede"][:1]:
        yield Pair(_joined(old, aside, random), correction, "partial")
        yield Pair(old, _joined(correction, aside, random), "supersede")
        yield Pair(_joined(old, aside, random), _joined(correction, aside, random), "supersede")
    for rewording in news["duplicate"][:1]:
        yield Pair(_joined(old, aside, random), _joined(rewording, aside, random), "duplicate")
        shorter, longer = old, _joined(rewording, aside, random)
        yield Pair(shorter, longer, "coexist") if random.random() < 0.5 else Pair(longer, shorter, "coexist")


def _joined(one: str, other: str, random: Random) -> str:
    first, second = (one, other) if random.random() < 0.7 else (other, one)
    return f"{first} {second}" if first.endswith((".", "。", "!")) else f"{first}. {second}"


def _restyled(text: str, random: Random) -> str:
    """Vary the first capital, the full stop and the backticks, which tell only who wrote a note."""
    chance = random.random()
    if chance < 0.1:
        return text.rstrip(".")
    if chance < 0.2:
        return text[0].upper() + text[1:].rstrip(".") + "." * text[-1].isascii()
    return text.replace("`", "") if chance < 0.3 else text
