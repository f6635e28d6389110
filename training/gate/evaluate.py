"""Scores the extractor on labelled slices. Run as `python -m training.gate.evaluate FILE...`."""

import json
import sys
from collections import Counter
from pathlib import Path

from memory.embedding.base import Embedder
from memory.embedding.onnx import OnnxEmbedder
from memory.extraction import extract


def evaluate(path: Path, embedder: Embedder | None) -> str:
    counts: Counter[str] = Counter()
    for line in path.read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        statements = extract(case["text"], embedder).statements
        stored = "\n".join(statement.content for statement in statements).casefold()
        if not case["keep"]:
            counts.update(junk=1, stored=bool(statements))
        elif statements and all(part.casefold() in stored for part in case["must_contain"]):
            counts.update(durable=1, kept=1, typed=any(statement.type == case["type"] for statement in statements))
        else:
            counts.update(durable=1)
    return (
        f"durable kept {counts['kept']} of {counts['durable']} ({counts['typed']} with the labelled type), "
        f"junk stored {counts['stored']} of {counts['junk']}"
    )


def main() -> None:
    embedder = OnnxEmbedder()
    for path in map(Path, sys.argv[1:]):
        print(f"{path.name}, with the embedding: {evaluate(path, embedder)}")
        print(f"{path.name}, words alone: {evaluate(path, None)}")


if __name__ == "__main__":
    main()
