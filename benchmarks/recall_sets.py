"""Loads the sets that recall is scored on, as memories to write and questions with their right answers."""

import json
import os
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

EVALS = Path(__file__).parent / "evals"
LOCOMO_VARIABLE = "LOCOMO_DIR"


@dataclass(frozen=True)
class Question:
    text: str
    scope: str
    kind: str
    answers: list[str]  # The keys of the memories that answer it.


@dataclass
class RecallSet:
    memories: dict[str, dict[str, str]] = field(default_factory=dict)  # By key, the arguments of `memory_write`.
    questions: list[Question] = field(default_factory=list)


def developer(folder: str = "", questions: str = "recall_queries") -> RecallSet:
    memories = {
        row["key"]: {"content": row["text"], "type": row["type"], "scope": row["scope"]}
        for row in json_lines(EVALS / folder / "recall_memories.jsonl")
    }
    rows = json_lines(EVALS / folder / f"{questions}.jsonl")
    return RecallSet(memories, [Question(row["query"], row["scope"], row["kind"], row["relevant"]) for row in rows])


def halves(name: str) -> dict[str, list[dict[str, Any]]]:
    """Split a file by alternate lines. Nothing may be tuned on the held-out half."""
    rows = json_lines(EVALS / f"{name}.jsonl")
    return {"held out": rows[1::2], "tuned on": rows[::2]}


def locomo_files() -> list[Path]:
    """List LoCoMo's JSON files, one per conversation.

    Its licence is non-commercial, so it is not in this repository.
    """
    folder = os.environ.get(LOCOMO_VARIABLE)
    return sorted(Path(folder).glob("*.json")) if folder else []


def locomo(path: Path) -> RecallSet:
    """Load a conversation as one memory per turn, with the questions of categories 1 to 4 that cite a turn."""
    conversation, scope, made = json.loads(path.read_bytes()), f"project:locomo-{path.stem}", RecallSet()
    for source in (f"session_{number}" for number in count(1)):
        if source not in conversation:
            break
        for turn in conversation[source]:
            caption = f" [image: {turn['blip_caption']}]" if turn.get("blip_caption") else ""
            content = f"{turn['speaker']}: {turn['text']}{caption}"
            made.memories[turn["dia_id"]] = {"content": content, "type": "episode", "scope": scope, "source": source}
    for row in conversation["qa"]:
        answers = [turn for turn in row["evidence"] if turn in made.memories]
        if row["category"] in (1, 2, 3, 4) and answers:
            made.questions.append(Question(row["question"], scope, str(row["category"]), answers))
    return made


def json_lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
