"""Defines `manifest.json`: what can be known about a strand without opening it."""

import json
from typing import Annotated, Literal

from nacl.exceptions import CryptoError
from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, ValidationError

from memory.core.errors import InvalidInput
from strands import public_keys
from strands.dna.refusals import Refused, damaged

FORMAT_VERSION = 1
SCHEMA_VERSION = 2
# A file says 2 only if it holds a change of links, so that an earlier Helix reads all the others.
PLAIN_SCHEMA_VERSION = 1
MAX_RECIPIENTS = 256
MAX_PARENTS = 32

Id = Annotated[str, Field(pattern=r"^[0-9a-z]{12}$")]
Head = Annotated[str, Field(pattern=r"^(?:[0-9a-f]{64})?$")]
Count = Annotated[int, Field(ge=0, lt=2**53)]


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True)


class PassphraseSlot(Part):
    kdf: Literal["argon2id"]
    salt: str = Field(pattern=r"^[0-9a-f]{32}$")
    passes: int = Field(ge=1)
    memory: int = Field(ge=8192, description="In bytes.")
    wrapped_key: str = Field(pattern=r"^[0-9a-f]{144}$")


class Encryption(Part):
    cipher: Literal["secretstream-xchacha20poly1305"]
    passphrase: PassphraseSlot | None
    recipients: list[Annotated[str, Field(pattern=r"^[0-9a-f]{160}$")]] = Field(max_length=MAX_RECIPIENTS)


class Ciphertext(Part):
    size: Count
    sha256: str = Field(pattern=r"^[0-9a-f]{64}$")


class Counts(Part):
    memories: Count = Field(description="Active ones.")
    scopes: Count
    revisions: Count


class Ancestor(Part):
    strand_id: Id
    version: Count
    history_head: Head


class Manifest(Part):
    format_version: Count
    schema_version: Count
    kind: Literal["whole", "partial"] = Field(description="Only a whole strand has every scope and the log.")
    strand_id: Id
    device: Id
    version: Count
    history_head: Head
    parents: list[Ancestor] = Field(max_length=MAX_PARENTS)
    created_at: AwareDatetime
    author: str
    embedding_space: str = Field(max_length=500)
    counts: Counts
    encryption: Encryption
    ciphertext: Ciphertext
    address: str = Field(max_length=200, description="For a sync file, its channel and its name there.")

    def to_bytes(self) -> bytes:
        return self.model_dump_json(indent=2).encode() + b"\n"


def read_signed(text: bytes, signature: bytes) -> Manifest:
    """Verify a manifest's signature, then parse it.

    Every format version keeps `author` and this signature, so that damage is never taken for a newer format.
    """
    try:
        fields = json.loads(text)
        if fields["author"] != public_keys.canonical(fields["author"]):
            raise ValueError
        public_keys.parse(fields["author"]).verify(text, signature)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError, CryptoError, InvalidInput):
        raise Refused("bad_signature", "The file's signature does not match its manifest: it was altered.") from None
    for name, known in (("format_version", FORMAT_VERSION), ("schema_version", SCHEMA_VERSION)):
        if isinstance(version := fields.get(name), int) and version > known:
            message = f"The file is from a newer Helix: its {name} is {version}, and this one reads up to {known}."
            raise Refused("newer_format", message, "Upgrade Helix, then try again.")
    try:
        return Manifest.model_validate_json(text)
    except ValidationError as error:
        field = next(iter(error.errors()[0]["loc"]), "body")
        raise damaged(f"its manifest has no valid `{field}`") from None
