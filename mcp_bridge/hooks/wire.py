"""Defines what `helix-mcp hook` and the daemon agree on."""

from _blake2 import blake2b  # What `hashlib` offers under this name, without the 3 ms that loading OpenSSL takes.

PATH = "/hook"
OPTIONS_HEADER = "X-Helix-Hook"  # The deadline and the command line's words, each as hexadecimal, between spaces.


def proof(secret: str, challenge: str, port: int) -> bytes:
    """Show that the program on a port is this home's daemon. The port is signed, so a relay proves nothing."""
    return blake2b(f"hook {port} {challenge}".encode(), key=secret.encode()[:64]).hexdigest().encode()
