"""Runs the daemon: takes the home's lock, opens the store, serves, and closes it."""

import os
import sys
from contextlib import suppress

from filelock import FileLock, Timeout

from helix_sdk.files import advice
from helix_sdk.home import Home
from helix_sdk.version import ALREADY_RUNNING
from helix_site.daemon import footprint, logs, upgrade
from memory.core import runtime
from memory.core.errors import HelixError, Unavailable, explain


def run(*, port: int | None) -> int:
    """Run the daemon and return its exit status. The lock comes first, so a second daemon exits quickly."""
    os.umask(0o077)
    home = Home.default()
    if upgrade.must_wait_for_successor(home):
        print("Helix is starting over after an upgrade.", file=sys.stderr)
        return ALREADY_RUNNING
    try:
        home.create()
        home.path.chmod(0o700)
        with FileLock(home.daemon_lock, timeout=0, mode=0o600), runtime.activated(runtime.Runtime()):
            passphrase = _serve(home, port)
        if home.awaits_successor():
            upgrade.start_successor(home, passphrase)
    except Timeout:
        print("Helix is already running in this home. `helix stop` stops it.", file=sys.stderr)
        return ALREADY_RUNNING
    except HelixError as error:
        home.succession.unlink(missing_ok=True)  # So that the next client starts it, and hears why it cannot run.
        print(error, file=sys.stderr)
        return 1
    except OSError as error:
        print(f"Helix cannot use {home.path}: {error.strerror}. {advice(error)}", file=sys.stderr)
        return 1
    except Exception as error:
        if not isinstance(problem := explain(error), Unavailable):
            raise
        print(problem, file=sys.stderr)
        return 1
    return 0


def _serve(home: Home, port: int | None) -> str:
    """Serve until stopped, and return the starting passphrase if that still opens the store."""
    # Taken out of the environment, so that child processes do not inherit it.
    passphrase = os.environ.pop("HELIX_PASSPHRASE", "")
    os.environ.update(DJANGO_SETTINGS_MODULE="helix_site.settings", HELIX_HOME=str(home.path))
    logs.configure(home.logs / "daemon.log")
    with footprint.lean_start():
        import django

        django.setup(set_prefix=False)
        from helix_site.daemon import store
        from strands.keys import PassphraseNeeded

        with suppress(PassphraseNeeded):
            store.unlock(passphrase)
        from helix_site.daemon.server import serve

    key_file = _key_file(home)
    try:
        serve(home, port)
    finally:
        with suppress(OSError):  # Windows refuses while a client is reading it, and clients know a stale one.
            home.daemon.unlink()
        store.shut()
    return passphrase if _key_file(home) == key_file else ""


def _key_file(home: Home) -> bytes:
    with suppress(OSError):
        return home.key.read_bytes()
    return b""
