"""Reads the attribute that lists the packages of a monorepo in which a memory was written."""

from collections.abc import Mapping
from typing import Any

PACKAGES = "packages"


def packages_in(attributes: Mapping[str, Any]) -> frozenset[str]:
    """Return the packages that a memory is about. With none, it is about the whole repository."""
    named = attributes.get(PACKAGES)
    return frozenset(map(str, named)) if isinstance(named, list) else frozenset()
