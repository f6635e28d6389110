"""Defines the closed sets of names in the public contract. It is free of Django, so that pure rules can use it."""

from enum import StrEnum

GLOBAL = "global"
PROJECT_PREFIX = "project:"


class MemoryType(StrEnum):
    IDENTITY = "identity"
    PREFERENCE = "preference"
    PROJECT = "project"
    DECISION = "decision"
    CONVENTION = "convention"
    SNIPPET = "snippet"
    PROCEDURE = "procedure"
    ENTITY = "entity"
    EPISODE = "episode"
    FACT = "fact"


class Status(StrEnum):
    ACTIVE = "active"
    SUPERSEDED = "superseded"
    ARCHIVED = "archived"
    FORGOTTEN = "forgotten"


class Relation(StrEnum):
    """Lists the relations that Helix itself understands. Callers may add their own."""

    SUPERSEDES = "supersedes"
    CONTRADICTS = "contradicts"
    COEXISTS_WITH = "coexists_with"  # The owner looked at a conflict, and kept both.
    ABOUT = "about"
    DEPENDS_ON = "depends_on"
    RELATED_TO = "related_to"
