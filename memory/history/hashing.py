"""Computes the hashes of the history. They cover a salted digest of each payload, so they stay valid after a purge."""

import hashlib
import secrets
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Self

from memory.history.state import timestamp

# The device of a revision that stands in for its one parent, whose payload held a secret and was not stored.
STAND_IN = "redaction"


@dataclass(frozen=True)
class RevisionRecord:
    """Holds a revision as it is on every copy of the strand."""

    id: str
    kind: str
    subject: str
    parents: list[str]
    device: str
    at: datetime
    digest: str
    salt: str
    payload: str

    @classmethod
    def seal(cls, *, kind: str, subject: str, parents: Iterable[str], device: str, at: datetime, payload: str) -> Self:
        salt = secrets.token_hex(16)
        ordered, digest = sorted(parents), _hash(salt, payload)
        identity = _revision_id(kind, subject, ordered, device, at, digest)
        return cls(identity, kind, subject, ordered, device, at, digest, salt, payload)

    def withheld(self) -> Self:
        """Return a copy without its payload. Its place in the history can still be checked."""
        return replace(self, salt="", payload="")

    def restated(self, payload: str, *, device: str) -> Self:
        """Return a child revision with another payload.

        Every replica that restates it alike makes the same revision.
        """
        salt = _hash("restated", self.salt)[:32]
        digest, parents = _hash(salt, payload), [self.id]
        identity = _revision_id(self.kind, self.subject, parents, device, self.at, digest)
        return replace(self, id=identity, parents=parents, device=device, digest=digest, salt=salt, payload=payload)

    @property
    def is_erased(self) -> bool:
        return not self.salt and not self.payload

    def is_intact(self) -> bool:
        if self.id != _revision_id(self.kind, self.subject, self.parents, self.device, self.at, self.digest):
            return False
        return self.is_erased or self.digest == _hash(self.salt, self.payload)


def commit_hash(*, previous: str, version: int, at: datetime, actor: str, action: str, revisions: list[str]) -> str:
    return _hash(previous, str(version), timestamp(at), actor, action, *revisions)


def _revision_id(kind: str, subject: str, parents: list[str], device: str, at: datetime, digest: str) -> str:
    return _hash(kind, subject, ",".join(parents), device, timestamp(at), digest)[:32]


def _hash(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()
