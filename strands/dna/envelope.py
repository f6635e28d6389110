"""Wraps a random data key for each reader, and encrypts a strand's stream with it."""

import hashlib
import secrets
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, repeat
from typing import BinaryIO

from nacl import bindings, encoding, hash
from nacl.exceptions import CryptoError
from nacl.public import SealedBox
from nacl.pwhash import argon2id
from nacl.secret import Aead
from nacl.signing import SigningKey

from memory.core.errors import InvalidInput
from strands import public_keys
from strands.dna.archive import Archive
from strands.dna.manifest import MAX_RECIPIENTS, Encryption, PassphraseSlot
from strands.dna.refusals import Refused, damaged
from strands.keys import stretch

PASSES, MEMORY = 3, 128 * 1024**2
MAX_PASSES, MAX_MEMORY = 10, 512 * 1024**2
CHUNK = 1024**2
STREAM, SNAPSHOT = b"helix stream", b"helix snapshot"

_HEADER = bindings.crypto_secretstream_xchacha20poly1305_HEADERBYTES
_OVERHEAD = bindings.crypto_secretstream_xchacha20poly1305_ABYTES
_MORE = bindings.crypto_secretstream_xchacha20poly1305_TAG_MESSAGE
_FINAL = bindings.crypto_secretstream_xchacha20poly1305_TAG_FINAL


def new_key(passphrase: str, recipients: Sequence[str]) -> tuple[bytes, Encryption]:
    if not passphrase and not recipients:
        raise InvalidInput(
            "A strand is always encrypted, and needs a passphrase or a recipient.",
            "Set HELIX_STRAND_PASSPHRASE, or pass --to with a public key.",
        )
    if len(recipients) > MAX_RECIPIENTS:
        raise InvalidInput(f"A strand has at most {MAX_RECIPIENTS} recipients.", "Use a passphrase instead.")
    key = secrets.token_bytes(Aead.KEY_SIZE)
    boxes = [SealedBox(public_keys.parse(each).to_curve25519_public_key()) for each in recipients]
    return key, Encryption(
        cipher="secretstream-xchacha20poly1305",
        passphrase=wrap_with_passphrase(key, passphrase) if passphrase else None,
        recipients=[box.encrypt(key).hex() for box in boxes],
    )


def data_key(encryption: Encryption, identity: SigningKey | None, passphrase: str) -> bytes:
    if key := key_sent_to(identity, encryption):
        return key
    if encryption.passphrase is None:
        hint = "Send the author your public key, which `helix keys` prints."
        raise Refused("not_a_recipient", "The file was encrypted to other people's keys.", hint)
    return unwrap_with_passphrase(encryption.passphrase, passphrase)


def key_sent_to(identity: SigningKey | None, encryption: Encryption) -> bytes | None:
    if identity:
        box = SealedBox(identity.to_curve25519_private_key())
        for sealed in encryption.recipients:
            with suppress(CryptoError):
                return box.decrypt(bytes.fromhex(sealed))
    return None


def wrap_with_passphrase(key: bytes, passphrase: str) -> PassphraseSlot:
    salt = secrets.token_hex(argon2id.SALTBYTES)
    wrapped = Aead(stretch(passphrase, {"salt": salt, "passes": PASSES, "memory": MEMORY})).encrypt(key)
    return PassphraseSlot(kdf="argon2id", salt=salt, passes=PASSES, memory=MEMORY, wrapped_key=wrapped.hex())


def unwrap_with_passphrase(slot: PassphraseSlot, passphrase: str) -> bytes:
    if slot.passes > MAX_PASSES or slot.memory > MAX_MEMORY:
        limit = f"{MAX_PASSES} passes over {MAX_MEMORY >> 20} MiB"
        raise Refused("too_costly", f"The file asks for a key derivation beyond the limit of {limit}.")
    if not passphrase:
        raise Refused("passphrase_needed", "The file needs its passphrase.", "Set HELIX_STRAND_PASSPHRASE.")
    box = Aead(stretch(passphrase, slot.model_dump()))
    try:
        return box.decrypt(bytes.fromhex(slot.wrapped_key))
    except CryptoError:
        raise Refused("wrong_passphrase", "Wrong passphrase for this file.", "Check HELIX_STRAND_PASSPHRASE.") from None


def subkey(key: bytes, purpose: bytes) -> bytes:
    return hash.blake2b(purpose, digest_size=len(key), key=key, encoder=encoding.RawEncoder)


def encrypted_size(size: int) -> int:
    chunks = (size + CHUNK - 1) // CHUNK
    return _HEADER + size + _OVERHEAD * chunks


def encrypt(source: BinaryIO, key: bytes, author: str) -> Iterator[bytes]:
    """Encrypt a stream and bind it to its author, so that nobody who cannot read it can sign it as their own."""
    state = bindings.crypto_secretstream_xchacha20poly1305_state()
    yield bindings.crypto_secretstream_xchacha20poly1305_init_push(state, subkey(key, STREAM))
    following = source.read(CHUNK)
    while chunk := following:
        following = source.read(CHUNK)
        tag = _MORE if following else _FINAL
        yield bindings.crypto_secretstream_xchacha20poly1305_push(state, chunk, author.encode(), tag)


def decrypt(archive: Archive, key: bytes, author: str, sha256: str) -> Iterator[bytes]:
    """Decrypt the contents and hash them again, since the file may have changed after it was verified."""
    state, tag = bindings.crypto_secretstream_xchacha20poly1305_state(), _MORE
    pieces = archive.ciphertext(chain([_HEADER], repeat(CHUNK + _OVERHEAD)))
    header = next(pieces, b"")
    digest = hashlib.sha256(header)
    try:
        bindings.crypto_secretstream_xchacha20poly1305_init_pull(state, header, subkey(key, STREAM))
        for piece in pieces:
            if tag != _MORE:
                raise CryptoError
            digest.update(piece)
            chunk, tag = bindings.crypto_secretstream_xchacha20poly1305_pull(state, piece, author.encode())
            yield chunk
    except CryptoError:
        raise damaged("its contents do not decrypt") from None
    if tag != _FINAL or digest.hexdigest() != sha256:
        raise damaged("its contents do not decrypt")
