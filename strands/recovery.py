"""Handles the recovery code and changes of passphrase, neither of which needs a daemon."""

import base64
import hashlib
import json
import re
import secrets

from nacl.exceptions import CryptoError
from nacl.secret import Aead

from helix_sdk.home import Home, write_private
from memory.core.errors import Forbidden, NotFound, Unavailable
from strands import keys

CODE_BYTES = 20
_MISREAD = str.maketrans("018", "OIB")  # Base 32 has none of these digits.


def new_code(home: Home, key: bytes) -> str:
    """Make a recovery code. The code is kept nowhere. The key, wrapped by it, is kept beside the store."""
    code = base64.b32encode(secrets.token_bytes(CODE_BYTES)).decode()
    write_private(home.recovery, json.dumps({"version": 1, "key": _box(code).encrypt(key).hex()}))
    return "-".join(re.findall("....", code))


def recover(home: Home, *, code: str, passphrase: str) -> None:
    """Protect the key anew: under `passphrase`, or without one in the keychain or a file."""
    try:
        wrapped = bytes.fromhex(json.loads(home.recovery.read_bytes())["key"])
    except FileNotFoundError:
        hint = "Import a .dna export into a new HELIX_HOME instead."
        raise NotFound("No recovery code was made for this store.", hint) from None
    except (OSError, ValueError, KeyError, TypeError):
        raise Unavailable(f"{home.recovery} is damaged. Nothing was changed.", "Put back a good copy.") from None
    try:
        key = _box(re.sub("[^A-Z0-9]", "", code.upper()).translate(_MISREAD)).decrypt(wrapped)
    except CryptoError:
        raise Forbidden("That is not this store's recovery code.", "Only the latest code works.") from None
    keys.protect(home, key, passphrase)


def change_passphrase(home: Home, *, current: str, new: str) -> None:
    """Change the store's passphrase. The key itself stays, so backups and the recovery code go on working."""
    has_one = keys.protection(home) == keys.Protection.PASSPHRASE
    if has_one and not current:
        raise Forbidden("The current passphrase is needed.", "Give it, or use `helix recover` if it is lost.")
    keys.protect(home, keys.store_key(home, current if has_one else ""), new)


def _box(code: str) -> Aead:
    """Build the cipher for a recovery code. The code is 160 random bits, so it needs no stretching."""
    return Aead(hashlib.sha256(b"helix recovery code\0" + code.encode()).digest())
