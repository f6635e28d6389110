"""Makes short ids that are unique across machines without any coordination."""

import hashlib
import secrets

ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz"  # Crockford's base 32: no letter that reads as a digit.
LENGTH = 12


def new_id() -> str:
    return _spell(secrets.randbits(5 * LENGTH))


def derived_id(*parts: str) -> str:
    """Derive an id that is the same on every machine for the same parts."""
    data = "\0".join(parts).encode(errors="surrogatepass")  # A folder's name may not be UTF-8.
    return _spell(int.from_bytes(hashlib.sha256(data).digest()[:8]))


def _spell(number: int) -> str:
    return "".join(ALPHABET[(number >> shift) & 31] for shift in range(0, 5 * LENGTH, 5))
