"""Formats and parses public keys as people pass them around."""

import base64
import hashlib

from nacl.exceptions import CryptoError
from nacl.signing import VerifyKey

from memory.core.errors import InvalidInput

PREFIX = "helix1"
_CHECK_BYTES = 3


def spell(key: VerifyKey) -> str:
    raw = bytes(key)
    return PREFIX + base64.b32encode(raw + hashlib.sha256(raw).digest()[:_CHECK_BYTES]).decode().lower()


def parse(text: str) -> VerifyKey:
    text = text.strip().lower()
    try:
        key = VerifyKey(base64.b32decode(text.removeprefix(PREFIX).upper())[:-_CHECK_BYTES])
        key.to_curve25519_public_key()  # Refuses a point that nothing can be encrypted to.
        if spell(key) == text:
            return key
    except (ValueError, CryptoError):
        pass
    raise InvalidInput("That is not a Helix public key, or it has a typo.", "Its owner gets it from `helix keys`.")


def canonical(text: str) -> str:
    return spell(parse(text))


def fingerprint(key: str) -> str:
    """Return a key's fingerprint: 128 bits, short enough to read aloud."""
    digits = hashlib.sha256(bytes(parse(key))).hexdigest()[:32]
    return "-".join(digits[start : start + 4] for start in range(0, len(digits), 4))
