"""Opens a file in three steps: its signature, its author, then decryption."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from memory.db import maintenance
from memory.replication.admission import BadRevision
from strands import files, identity
from strands.dna import envelope, strand_file
from strands.dna.manifest import Manifest
from strands.dna.refusals import Refused
from strands.dna.snapshot import Reader

_USUAL_COLLECTION = gc.get_threshold()


@dataclass(frozen=True)
class Inspection:
    manifest: Manifest
    author: identity.Author
    needs_passphrase: bool


@dataclass(frozen=True)
class Source:
    path: Path
    passphrase: str = ""
    trust: str = ""  # The fingerprint of a new author, once the user has accepted it.


@dataclass(frozen=True)
class Opened:
    manifest: Manifest
    reader: Reader


def verify(path: Path) -> Inspection:
    """Check every byte of a file, which needs no passphrase."""
    with strand_file.verified(path) as file:
        encryption = file.manifest.encryption
        is_for_us = envelope.key_sent_to(identity.existing(), encryption) is not None
        is_locked = not is_for_us and encryption.passphrase is not None
        return Inspection(file.manifest, identity.author(file.manifest.author), is_locked)


@contextmanager
def opened(source: Source, *, only_to_look: bool = False) -> Iterator[Opened]:
    """Verify and decrypt a file.

    A stranger's file may be looked into, so that the user can see what they are asked to trust.
    """
    with strand_file.verified(source.path) as file:
        if not only_to_look:
            identity.require_trusted(file.manifest.author, vouched=source.trust)
        with decrypted(file, source.passphrase) as strand:
            yield strand


@contextmanager
def decrypted(file: strand_file.Verified, passphrase: str = "") -> Iterator[Opened]:
    key = envelope.data_key(file.manifest.encryption, identity.existing(), passphrase)
    with files.scratch() as scratch, file.opened(key, scratch) as reader, _tuned_for_bulk():
        try:
            yield Opened(file.manifest, reader)
        except BadRevision as error:
            raise Refused("invalid_record", f"The file holds an invalid record: {error.message}.") from None


@contextmanager
def _tuned_for_bulk() -> Iterator[None]:
    # A batch is many objects and no cycles, which the collector would walk over and over.
    gc.set_threshold(100_000)
    try:
        with maintenance.tuned_for_bulk():
            yield
    finally:
        gc.set_threshold(*_USUAL_COLLECTION)
