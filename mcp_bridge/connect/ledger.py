"""Records what `connect` did, so that `disconnect` takes back exactly that and `doctor` finds each project."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from filelock import FileLock

from helix_sdk.home import Home, write_private
from mcp_bridge.connect.jsonc import Key


@dataclass
class Ledger:
    made: dict[str, list[list[Key]]] = field(default_factory=dict)  # By file: the containers that Helix added.
    tokens: dict[str, dict[str, Any]] = field(default_factory=dict)  # By file: the token's id, hash and terms.
    projects: list[list[str]] = field(default_factory=list)  # Pairs of an agent and a folder.
    homes: dict[str, bool] = field(default_factory=dict)  # Where this home has been, and whether as a team's.
    name: str = ""  # The last one that the user chose, unless it was the default.


def read(home: Home) -> Ledger:
    with suppress(OSError, ValueError, TypeError):
        return Ledger(**json.loads((home.path / "connections.json").read_bytes()))
    return Ledger()


@contextmanager
def editing(home: Home, *, dry_run: bool) -> Iterator[Ledger]:
    if dry_run:
        yield read(home)
        return
    home.create()
    with FileLock(home.path / "connections.lock", mode=0o600):
        ledger = read(home)
        try:
            yield ledger
        finally:
            write_private(home.path / "connections.json", json.dumps(vars(ledger)))
