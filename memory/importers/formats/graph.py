"""Turns other tools' entities, observations and relations into records with the provenance of `origin`."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace

from memory.core.limits import MAX_LABEL_CHARS
from memory.core.vocabulary import MemoryType, Relation
from memory.importers.links import relation_name
from memory.importers.records import Fact, Link, Record
from memory.importers.splitting import FACT_BYTES, shorten, split, tidied


def entity(origin: Fact, name: str, kind: str) -> Fact:
    content = f"{_label(name)} ({_label(kind)})" if kind else _label(name)
    return replace(origin, content=content, type=MemoryType.ENTITY, key=_entity_key(name))


def about(origin: Fact, name: str, text: str) -> Iterator[Record]:
    for piece in split(text, FACT_BYTES):
        key = "fact:" + hashlib.sha256(piece.encode()).hexdigest()[:20]
        yield replace(origin, content=piece, key=key)
        yield Link(key, _entity_key(name), Relation.ABOUT.value)


def relation(origin: Fact, start: str, words: str, end: str) -> Iterator[Record]:
    """Yield a relation as a sentence too, since an edge cannot be searched for and one end may be missing."""
    name = relation_name(words)
    yield replace(origin, content=f"{_label(start)} {name.replace('_', ' ')} {_label(end)}", type=MemoryType.FACT)
    yield Link(_entity_key(start), _entity_key(end), name)


def _label(text: str) -> str:
    return shorten(tidied(text), MAX_LABEL_CHARS)


def _entity_key(name: str) -> str:
    # A link may spell "Search Index" as its permalink, "search-index".
    return "entity:" + re.sub(r"[\s_-]+", "-", unicodedata.normalize("NFC", _label(name).casefold()))
