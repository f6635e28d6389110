"""Holds links back until both of their ends have been read, which may be in another file."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from memory.core.vocabulary import Relation
from memory.importers.records import Fact, Link, Record, Skipped

_SYNONYMS = {"relates_to": Relation.RELATED_TO.value, "": Relation.RELATED_TO.value}


def relation_name(words: str) -> str:
    """Spell "depends on" and "dependsOn" as Helix does."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", words).lower()
    name = "_".join(re.findall(r"[^\W_]+", spaced))[:64]
    return _SYNONYMS.get(name, name)


def in_order(records: Iterable[Record]) -> Iterator[Record]:
    """Yield the records with each key given once, and each link once and after its facts."""
    keys: set[str] = set()
    links: dict[Link, None] = {}
    for record in records:
        if isinstance(record, Link):
            links[record] = None
        elif isinstance(record, Fact) and record.key:
            yield replace(record, key="") if record.key in keys else record
            keys.add(record.key)
        else:
            yield record
    for link in links:
        if link.from_key != link.to_key and link.from_key in keys and link.to_key in keys:
            yield link
        else:
            yield Skipped("a link to something that is not in this import", "")
