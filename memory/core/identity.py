"""Tracks which member this daemon is, and on whose behalf it is working."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from memory.core import runtime


@dataclass(frozen=True)
class Identity:
    """Identifies a team member. It is blank in a personal strand, which has no members."""

    device: str = ""
    name: str = ""


_acting: ContextVar[Identity | None] = ContextVar("acting", default=None)


def own() -> Identity:
    return runtime.get(Identity)


def assume(identity: Identity) -> None:
    runtime.put(identity)


def acting() -> Identity:
    return _acting.get() or own()


@contextmanager
def acting_for(identity: Identity) -> Iterator[None]:
    """Attribute the changes made inside the block to a member.

    What follows from a member's write is that member's change, whichever daemon does the work.
    """
    token = _acting.set(identity)
    try:
        yield
    finally:
        _acting.reset(token)
