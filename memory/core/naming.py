"""Picks names that do not collide."""

from collections.abc import Container
from itertools import count


def unused_name(name: str, taken: Container[str]) -> str:
    """Return the name, or the first of `name-2`, `name-3` and so on that is not taken."""
    numbered = (f"{name}-{number}" for number in count(2))
    return name if name not in taken else next(other for other in numbered if other not in taken)
