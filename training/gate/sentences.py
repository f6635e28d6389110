"""Reads the gate's labelled sentences."""

import zlib
from pathlib import Path
from random import Random
from typing import NamedTuple

from memory.extraction.features import judged_part
from memory.extraction.sentences import split_sentences, trimmed
from training.judge.pairs import DATA, read_pairs

FOLDS = 4
NOTES = 700


class Example(NamedTuple):
    text: str
    durable: bool
    fold: int | None  # Only the sentences that are most like real conversation take turns at being held back.


def read_examples() -> list[Example]:
    examples = [
        Example(
            judged_part(trimmed(line)),
            path.name.startswith("durable"),
            zlib.crc32(line.encode()) % FOLDS if "conversations" in path.name else None,
        )
        for path in sorted(Path(__file__).parent.glob("*.txt"))
        for line in path.read_text(encoding="utf-8").splitlines()
        if line and not line.startswith("# ")
    ]
    return examples + [Example(judged_part(split_sentences(note)[0]), True, None) for note in _notes()]


def _notes() -> list[str]:
    """Sample the notes that the judge learns from. All are durable, and many are terse or full of code."""
    files = [DATA / f"{name}.jsonl" for name in ("agent_notes", "rule_edits", "user_notes", "working_notes")]
    return Random(0).sample(sorted({pair.old for pair in read_pairs(*files)}), NOTES)
