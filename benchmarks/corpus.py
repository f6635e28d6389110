"""Supplies varied technical prose for large stores: the sentences in the docstrings and comments of the installed
packages.
"""

import json
import random
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import django

CACHE = Path(__file__).parents[1] / ".cache" / "bench"
SIZE = 110_000
QUERY_POOL = 2_000  # The last sentences are kept out of every store.
_PROSE = re.compile(r'"""(.*?)"""|((?:^[ \t]*# .*?\n)+)', re.DOTALL | re.MULTILINE)
_SENTENCE = re.compile(r"(?<!\S)[A-Z][a-z]* [\w ,'`()/.:-]{35,220}?[a-z`)]\.(?=\s|$)")


@cache
def sentences() -> list[str]:
    """Return distinct sentences, in a fixed shuffled order."""
    path = CACHE / "sentences.json"
    if not path.exists():
        distinct = {" ".join(re.findall("[a-z]+", sentence.lower())): sentence for sentence in _installed_sentences()}
        found = sorted(distinct.values())
        random.Random(1).shuffle(found)
        if len(found) < SIZE:
            raise SystemExit(f"Only {len(found):,} sentences are installed. Run `make install` for the `full` extra.")
        CACHE.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(found[:SIZE]), encoding="utf-8")
    return list(json.loads(path.read_text(encoding="utf-8")))


def queries(count: int, *, store_size: int) -> list[str]:
    """Return search queries.

    Half are fragments of stored sentences, and half are the start of sentences that no store holds.
    """
    chance, everything = random.Random(2), sentences()
    stored = chance.sample(everything[: min(store_size, SIZE - QUERY_POOL)], count // 2)
    unseen = everything[-QUERY_POOL:][: count - len(stored)]
    made = [" ".join(sentence.split()[2:9]) or sentence for sentence in stored] + [
        " ".join(each.split()[:10]) for each in unseen
    ]
    chance.shuffle(made)
    return made


def write_json_lines(path: Path, texts: list[str], scope: str) -> None:
    with path.open("w", encoding="utf-8") as file:
        for number, text in enumerate(texts):
            line = {"content": text, "type": "fact", "scope": scope, "source": f"notes-{number // 50}"}
            file.write(json.dumps(line) + "\n")


def _installed_sentences() -> Iterator[str]:
    for path in sorted(Path(django.__file__).parents[1].rglob("*.py")):
        for docstring, comment in _PROSE.findall(path.read_text(encoding="utf-8", errors="ignore")):
            for paragraph in (docstring or comment.replace("#", " ")).split("\n\n"):
                yield from _SENTENCE.findall(" ".join(paragraph.split()))
