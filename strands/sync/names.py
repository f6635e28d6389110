"""Formats and parses the names of a channel's files: `KEY-DEVICE/NUMBER.KIND`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from memory.history.commits import own_device
from strands import identity, public_keys

ROSTER, SNAPSHOT, CHANGES = "roster", "all.dna", "new.dna"
_NAME = re.compile(r"([0-9a-f]{32})-([0-9a-z]{12})/([0-9]{10})\.(roster|all\.dna|new\.dna)")


@dataclass(frozen=True, order=True)
class Name:
    signer: str  # The fingerprint of the key that must have signed it.
    device: str
    number: int
    kind: str

    def __str__(self) -> str:
        return f"{self.folder}/{self.number:010}.{self.kind}"

    @property
    def folder(self) -> str:
        return f"{self.signer}-{self.device}"


def signer_of(key: str) -> str:
    return public_keys.fingerprint(key).replace("-", "")


def own(number: int, kind: str) -> Name:
    return Name(signer_of(identity.public_key()), own_device(), number, kind)


def parsed(sizes: Mapping[str, int]) -> dict[Name, int]:
    """Parse the names of sync files, skipping others such as drafts and a sync client's own files."""
    matches = ((_NAME.fullmatch(name), size) for name, size in sizes.items())
    return {Name(match[1], match[2], int(match[3]), match[4]): size for match, size in matches if match}
