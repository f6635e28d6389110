"""Scores the judge on the held-back pairs and on any files given. Run as `python -m training.judge.evaluate`."""

import sys
from collections import Counter
from pathlib import Path

from memory.judge import Verdict, rule_on
from training.judge.pairs import DATA, Pair, read_pairs


def report(pairs: list[Pair]) -> str:
    rulings = rule_on([(pair.old, pair.new) for pair in pairs])
    seen = Counter((pair.expect, ruling.verdict) for pair, ruling in zip(pairs, rulings, strict=True))
    labels = sorted({pair.expect for pair in pairs})
    header = " " * 10 + "".join(f"{verdict:>12}" for verdict in Verdict)
    rows = [f"{label:10}" + "".join(f"{seen[label, verdict]:12}" for verdict in Verdict) for label in labels]
    return "\n".join([header, *rows])


def main() -> None:
    held_back = [pair for pair in read_pairs(*sorted(DATA.glob("*.jsonl"))) if pair.is_held_back]
    print(f"Held back\n{report(held_back)}")
    for path in map(Path, sys.argv[1:]):
        print(f"{path.name}\n{report(read_pairs(path))}")


if __name__ == "__main__":
    main()
