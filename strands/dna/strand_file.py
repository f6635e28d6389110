"""Writes, verifies and opens a whole `.dna` file."""

import hashlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path
from typing import Any, BinaryIO

from nacl.signing import SigningKey

from memory.core.errors import InvalidInput, NotFound
from strands import public_keys
from strands.dna import archive, envelope, snapshot
from strands.dna.manifest import FORMAT_VERSION, PLAIN_SCHEMA_VERSION, Ciphertext, Manifest, read_signed
from strands.dna.refusals import damaged


@dataclass(frozen=True)
class Verified:
    """Holds a file that is whole and signed by the author that it names.

    Whether to trust that author is the caller's question.
    """

    manifest: Manifest
    archive: archive.Archive

    @contextmanager
    def opened(self, key: bytes, scratch: Path) -> Iterator[snapshot.Reader]:
        with scratch.open("wb") as file:
            file.writelines(envelope.decrypt(self.archive, key, self.manifest.author, self.manifest.ciphertext.sha256))
        with closing(snapshot.Reader(scratch, envelope.subkey(key, envelope.SNAPSHOT))) as reader:
            yield reader


@contextmanager
def verified(path: Path) -> Iterator[Verified]:
    with _open(path) as file:
        contents = archive.read(file)
        manifest = read_signed(contents.manifest, contents.signature)
        digest = hashlib.sha256()
        for piece in contents.ciphertext(repeat(envelope.CHUNK)):
            digest.update(piece)
        if manifest.ciphertext != Ciphertext(size=contents.size, sha256=digest.hexdigest()):
            raise damaged("its contents do not match the hash in its signed manifest")
        contents.require_canonical()
        yield Verified(manifest, contents)


def write(target: BinaryIO, database: Path, key: bytes, signer: SigningKey, **fields: Any) -> Manifest:
    """Write a signed, encrypted file.

    `database` is a finished snapshot, and `fields` are those of the manifest that describe it.
    """
    author, size = public_keys.spell(signer.verify_key), envelope.encrypted_size(database.stat().st_size)
    fields = {"format_version": FORMAT_VERSION, "schema_version": PLAIN_SCHEMA_VERSION, "author": author, **fields}

    def put_front(sha256: str) -> Manifest:
        manifest = Manifest(**fields, ciphertext=Ciphertext(size=size, sha256=sha256))
        target.seek(0)
        text = manifest.to_bytes()
        target.write(archive.front(text, signer.sign(text).signature, size))
        return manifest

    digest = hashlib.sha256()
    put_front(digest.hexdigest())  # Holds the place: the real one is just as long.
    with database.open("rb") as source:
        for piece in envelope.encrypt(source, key, author):
            digest.update(piece)
            target.write(piece)
    target.write(archive.back(size))
    return put_front(digest.hexdigest())


def _open(path: Path) -> BinaryIO:
    try:
        if not path.is_file():  # Opening a pipe would wait for ever.
            raise NotFound(f"There is no file at {path}.", "Check the path.")
        return path.open("rb")
    except OSError as error:
        raise InvalidInput(f"{path} cannot be read: {error.strerror}.", "Check its permissions.") from None
