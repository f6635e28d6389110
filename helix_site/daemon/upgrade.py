"""A daemon whose code was replaced gives way to the new code.

If it stayed, whatever it imported late or ran as a child would be of the other version, and the static files that it
listed at start would be gone.
"""

import os
import sys
from importlib import metadata

from helix_sdk import launcher, version
from helix_sdk.home import Home

CHECK_SECONDS = 1
_IS_SUCCESSOR = "HELIX_IS_SUCCESSOR"


def is_due() -> bool:
    """Tell whether new code is fully installed, which pip shows by writing a package's list of files last."""
    return version.was_replaced() and any(found.files for found in metadata.distributions(name="helix-strand"))


def must_wait_for_successor(home: Home) -> bool:
    """Tell whether to leave the start to the old daemon's successor, which has its environment."""
    return not os.environ.pop(_IS_SUCCESSOR, "") and home.awaits_successor()


def start_successor(home: Home, passphrase: str) -> None:
    """Start the new daemon, in this process where possible, so that a terminal or service manager keeps hold of it."""
    os.environ.update({_IS_SUCCESSOR: "1", "HELIX_PASSPHRASE": passphrase})
    if sys.platform == "win32":
        launcher.spawn(home)
    else:
        os.execv(sys.executable, [sys.executable, *launcher.DAEMON_ARGUMENTS])
