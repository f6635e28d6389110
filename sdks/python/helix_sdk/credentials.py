"""Derives the proofs and tokens that a client and the daemon share from the daemon's secret."""

import hmac
from urllib.parse import quote, unquote

FOLDER_HEADER = "X-Helix-Folder"
RETRY_HEADER = "Idempotency-Key"
HELLO_PATH = "/hello"
PROBE_URI = "helix://strand/manifest?probe"  # The doctor reads it in each agent's name, so it is not logged.
_LOCAL_TOKEN = "hxl_"


def proof(secret: str, challenge: str, port: int) -> str:
    """Show that the program on a port is this home's daemon. The port is signed, so a relay proves nothing."""
    return _sign(secret, f"hello {port} {challenge}")


def local_token(secret: str, agent: str) -> str:
    """Derive a token with one agent's rights, for clients on this machine. It lasts until the daemon stops."""
    return f"{_LOCAL_TOKEN}{_sign(secret, f'agent {agent}')}.{quote(agent, safe='', errors='replace')}"


def agent_of_local_token(secret: str, token: str) -> str | None:
    agent = unquote(token.partition(".")[2])
    return agent if hmac.compare_digest(token.encode(), local_token(secret, agent).encode()) else None


def _sign(secret: str, message: str) -> str:
    return hmac.new(secret.encode(), message.encode(errors="replace"), "sha256").hexdigest()
