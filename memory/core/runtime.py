"""Holds what a daemon keeps in memory, so that no module has mutable state of its own.

A module declares its state as a class and asks for it with `get`. The daemon activates one `Runtime` for its whole
life. A test activates a fresh one, or `put`s a part of its own.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

Part = TypeVar("Part")


class Runtime:
    """Holds one object of each state class, made on first use."""

    def __init__(self, *parts: object) -> None:
        self.parts: dict[type, Any] = {type(part): part for part in parts}


_active = [Runtime()]


def get(kind: type[Part]) -> Part:
    parts = _active[-1].parts
    # Of two threads that make the same part at once, `setdefault` gives both the first one's.
    part: Part = parts[kind] if kind in parts else parts.setdefault(kind, kind())
    return part


def put(part: object) -> None:
    """Replace the object of that class."""
    _active[-1].parts[type(part)] = part


@contextmanager
def activated(runtime: Runtime) -> Iterator[Runtime]:
    """Make this the runtime of every thread."""
    _active.append(runtime)
    try:
        yield runtime
    finally:
        _active.remove(runtime)
