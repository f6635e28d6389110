"""Keeps the store's random key under a passphrase, in the OS keychain, or in a file."""

import hashlib
import json
import secrets
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from nacl.exceptions import CryptoError
from nacl.pwhash import argon2id
from nacl.secret import Aead

from helix_sdk.home import Home, write_private
from memory.core import runtime
from memory.core.errors import Forbidden, Unavailable
from strands import keychain
from strands.cipher import KEY_BYTES


class Protection(StrEnum):
    PASSPHRASE = "passphrase"
    KEYCHAIN = "keychain"
    FILE = "file"


@dataclass(frozen=True)
class LastRead:
    protection: Protection = Protection.FILE


class PassphraseNeeded(Exception):
    """Signals that the daemon must wait, locked, for a passphrase, which is not a failure."""


def store_key(home: Home, passphrase: str) -> bytes:
    """Return the key, made on first use. Giving a passphrase to a store that had none protects it from then on."""
    if not home.key.exists():
        if home.store.exists() and home.store.stat().st_size:
            raise Unavailable(
                f"The key to {home.store} is missing. Nothing was changed.",
                f"Put {home.key.name} back beside it, run `helix recover`, or point HELIX_HOME at a new folder.",
            )
        key = secrets.token_bytes(KEY_BYTES)
        protect(home, key, passphrase)
        return key
    record = _read(home)
    try:
        key = _unwrap(record, passphrase)
    except (KeyError, ValueError, TypeError, CryptoError):
        raise _damaged(home) from None
    if passphrase and record["protection"] != Protection.PASSPHRASE:
        protect(home, key, passphrase)
    return key


def protection(home: Home) -> Protection:
    return Protection(_read(home)["protection"])


def loss(home: Home) -> str:
    """Return a warning if the key file is unreadable, since a running daemon may then hold the only copy of the key."""
    try:
        _read(home)
    except Unavailable:
        return (
            f"{home.key} is missing or damaged, so the store will not open again once Helix stops. "
            "Put back a good copy, or run `helix keys recovery-code` now and then `helix recover`."
        )
    return ""


def last_known_protection(home: Home) -> Protection:
    with suppress(Unavailable):
        _read(home)
    return runtime.get(LastRead).protection


def protect(home: Home, key: bytes, passphrase: str) -> None:
    """Keep the key in the strongest way on offer, in place of any earlier one."""
    earlier_account = None
    with suppress(Unavailable):
        earlier_account = _read(home).get("account")
    record = _wrap(key, passphrase)
    write_private(home.key, json.dumps({**record, "checksum": _checksum(record)}))
    _read(home)
    if earlier_account:
        keychain.delete(earlier_account)


def _wrap(key: bytes, passphrase: str) -> dict[str, Any]:
    if passphrase:
        costs = {
            "salt": secrets.token_hex(argon2id.SALTBYTES),
            "passes": argon2id.OPSLIMIT_MODERATE,
            "memory": argon2id.MEMLIMIT_INTERACTIVE,
        }
        wrapped = Aead(stretch(passphrase, costs)).encrypt(key)
        return {"protection": Protection.PASSPHRASE, **costs, "key": wrapped.hex()}
    account, wrapping_key = secrets.token_hex(8), secrets.token_bytes(Aead.KEY_SIZE)
    if keychain.save(account, wrapping_key):
        return {"protection": Protection.KEYCHAIN, "account": account, "key": Aead(wrapping_key).encrypt(key).hex()}
    return {"protection": Protection.FILE, "key": key.hex()}


def _unwrap(record: dict[str, Any], passphrase: str) -> bytes:
    stored = bytes.fromhex(record["key"])
    match Protection(record["protection"]):
        case Protection.FILE:
            return stored
        case Protection.KEYCHAIN:
            return Aead(keychain.load(record["account"])).decrypt(stored)
        case Protection.PASSPHRASE:
            if not passphrase:
                raise PassphraseNeeded
            box = Aead(stretch(passphrase, record))
            try:
                return box.decrypt(stored)
            except CryptoError:
                raise Forbidden(
                    "That is not this store's passphrase.", "Check HELIX_PASSPHRASE, or run `helix unlock`."
                ) from None


def stretch(passphrase: str, costs: dict[str, Any]) -> bytes:
    # Normalised, since systems differ in how they encode an accented letter.
    secret = unicodedata.normalize("NFC", passphrase).encode(errors="surrogatepass")
    salt = bytes.fromhex(costs["salt"])
    return argon2id.kdf(Aead.KEY_SIZE, secret, salt, opslimit=costs["passes"], memlimit=costs["memory"])


def _read(home: Home) -> dict[str, Any]:
    try:
        record = dict(json.loads(home.key.read_bytes()))
        # Without it, a damaged key could not be told from a wrong passphrase.
        if (checksum := record.pop("checksum", None)) and checksum != _checksum(record):
            raise _damaged(home)
        runtime.put(LastRead(Protection(record["protection"])))
    except (OSError, ValueError, TypeError, KeyError):
        raise _damaged(home) from None
    return record


def _checksum(record: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(record, sort_keys=True).encode()).hexdigest()[:16]


def _damaged(home: Home) -> Unavailable:
    return Unavailable(f"{home.key} is damaged. Nothing was changed.", "Put back a good copy, or run `helix recover`.")
