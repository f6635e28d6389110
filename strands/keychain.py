"""Keeps secrets in the OS keychain.

`keyring` is imported only here, and only when needed, because its backends are slow to load.
"""

from contextlib import suppress

from memory.core.errors import Unavailable

SERVICE = "helix"


def save(account: str, secret: bytes) -> bool:
    """Save a secret, and return False where no keychain really keeps it, as on a server."""
    import keyring

    try:
        keyring.set_password(SERVICE, account, secret.hex())
        return keyring.get_password(SERVICE, account) == secret.hex()
    except Exception:  # Each backend raises its own kinds.
        return False


def load(account: str) -> bytes:
    import keyring

    secret = None
    with suppress(Exception):
        secret = keyring.get_password(SERVICE, account)
    if secret is None:
        raise Unavailable(
            "The store's key is in the OS keychain, which is locked, out of reach or no longer has it.",
            "Run `helix` from a terminal in your desktop session, or `helix recover`. Nothing was changed.",
        )
    return bytes.fromhex(secret)


def delete(account: str) -> None:
    import keyring

    with suppress(Exception):
        keyring.delete_password(SERVICE, account)
