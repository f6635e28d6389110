"""Formats and parses the names of a channel's files: `KEY-DEVICE/NUMBER.KIND`."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from memory.history.commits import own_device
from strands import identity, public_keys
from strands.models import Channel

ROSTER, SNAPSHOT, CHANGES = "roster", "all.dna", "new.dna"
# A file-sync tool marks a conflicted copy somewhere after the number: `7.new (conflicted copy).dna`, `7.new.dna.1`.
_NAME = re.compile(r"([0-9a-f]{32})-([0-9a-z]{12})[^/]*/([0-9]{10})(?![0-9])[^/]*?\.(roster|all|new)[^/]*")
_KINDS = {"roster": ROSTER, "all": SNAPSHOT, "new": CHANGES}


@dataclass(frozen=True, order=True)
class Name:
    signer: str  # The fingerprint of the key that must have signed it.
    device: str
    number: int
    kind: str
    copy: str = ""  # The name in the storage, if it is a conflicted copy of the file that should be there.

    def __str__(self) -> str:
        return self.copy or self.original

    @property
    def original(self) -> str:
        return f"{self.folder}/{self.number:010}.{self.kind}"

    @property
    def folder(self) -> str:
        return f"{self.signer}-{self.device}"


def signer_of(key: str) -> str:
    return public_keys.fingerprint(key).replace("-", "")


def own(channel: Channel, number: int, kind: str) -> Name:
    return Name(
        signer_of(identity.public_key()), channel.devices[-1] if channel.devices else own_device(), number, kind
    )


def own_folder(channel: Channel) -> str:
    return own(channel, 0, "").folder


def former_folders(channel: Channel) -> set[str]:
    return {replace(own(channel, 0, ""), device=device).folder for device in channel.devices[:-1]}


def strands_in(listing: Collection[Name], folders: Collection[str]) -> list[Name]:
    return sorted(name for name in listing if name.folder in folders and name.kind != ROSTER)


def address(channel: Channel, name: Name) -> str:
    return f"{channel.uid}/{name.original}"


def parsed(sizes: Mapping[str, int]) -> dict[Name, int]:
    """Parse the names of sync files, skipping others such as drafts and a sync client's own files."""
    found = {}
    for text, size in sizes.items():
        if match := _NAME.fullmatch(text):
            name = Name(match[1], match[2], int(match[3]), _KINDS[match[4]])
            found[name if text == name.original else replace(name, copy=text)] = size
    return found
