"""Keeps secrets in the OS keychain.

`keyring` is imported only here, and only when needed, because its backends are slow to load.
"""

import os
import sys
from contextlib import suppress
from pathlib import Path
from types import ModuleType

from memory.core.errors import Unavailable

SERVICE = "helix"
USUAL_RUNTIME_FOLDER = "/run/user/{uid}"
_BUS_VARIABLE = "DBUS_SESSION_BUS_ADDRESS"


def save(account: str, secret: bytes) -> bool:
    """Save a secret, and return False where no keychain really keeps it, as on a server."""
    keyring = _keyring()
    try:
        keyring.set_password(SERVICE, account, secret.hex())
        return bool(keyring.get_password(SERVICE, account) == secret.hex())
    except Exception:  # Each backend raises its own kinds.
        return False


def load(account: str) -> bytes:
    keyring = _keyring()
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
    keyring = _keyring()
    with suppress(Exception):
        keyring.delete_password(SERVICE, account)


def _keyring() -> ModuleType:
    _find_desktop_bus()
    import keyring

    return keyring


def _find_desktop_bus() -> None:
    """Name the session's bus for `keyring`, which looks only in a variable that Codex, for one, does not pass on."""
    if sys.platform == "linux" and not os.environ.get(_BUS_VARIABLE):
        bus = Path(os.environ.get("XDG_RUNTIME_DIR") or USUAL_RUNTIME_FOLDER.format(uid=os.getuid()), "bus")
        with suppress(OSError):
            if bus.is_socket() and bus.stat().st_uid == os.getuid():
                os.environ[_BUS_VARIABLE] = f"unix:path={bus}"
