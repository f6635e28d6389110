"""Works out what the keyword index holds of a text. It is free of Django, so that another process can run it."""

from typing import NamedTuple

from memory.index.entities import entities_in
from memory.index.terms import index_terms

ENTITY_PREFIX = "§"


class Analysis(NamedTuple):
    length: int  # In distinct terms, without the entities.
    terms: list[str]


def analyse(content: str) -> Analysis:
    terms = index_terms(content)
    return Analysis(len(terms), list(terms | {ENTITY_PREFIX + entity.key for entity in entities_in(content)}))
