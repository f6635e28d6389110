"""Manages the token of an agent that connects over HTTP. It is made once, and deleted when its entry goes."""

import hashlib
import os
import re
from pathlib import Path
from typing import Any

from helix_sdk.connection import Connection
from helix_sdk.errors import HelixError
from helix_sdk.home import Home
from mcp_bridge.connect import names
from mcp_bridge.connect.ledger import Ledger

_VARIABLE = "HELIX_TOKEN_"


def variable_for(agent: str, name: str, home: Home) -> str:
    """Name the environment variable that holds a token.

    Two teams' homes may go by one name in different projects, so the name alone would not keep them apart.
    """
    parts = [] if name == names.PERSONAL else [name, hashlib.sha256(os.fsencode(home.path)).hexdigest()[:4]]
    return _VARIABLE + re.sub(r"[^A-Z0-9]", "_", "_".join([agent, *parts]).upper())


def is_variable(written: str) -> bool:
    return written.startswith(_VARIABLE)


def still_serves(daemon: Connection, ledger: Ledger, file: Path, terms: dict[str, Any], written: str) -> bool:
    """Return whether a file's token still exists on the same terms.

    `written` is the token that the file holds now, or the variable that it names.
    """
    record = ledger.tokens.get(str(file))
    if not record or record["terms"] != terms or not (is_variable(written) or record["hash"] == _hash(written)):
        return False
    return any(token["id"] == record["id"] for agent in daemon.api("GET", "/agents") for token in agent["tokens"])


def default_scope(ledger: Ledger, file: Path) -> str:
    record = ledger.tokens.get(str(file))
    return str(record["terms"]["default_scope"]) if record else ""


def issue(daemon: Connection, file: Path, terms: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """Issue a token, and return it with the ledger's record of it."""
    made = daemon.api("POST", "/agents/tokens", {**terms, "label": str(file)[-200:]})
    return made["token"], {"id": made["id"], "hash": _hash(made["token"]), "terms": terms}


def delete(daemon: Connection, record: dict[str, Any]) -> str:
    """Delete a token, and return a note for the user if it still works."""
    try:
        daemon.api("DELETE", f"/agents/tokens/{record['id']}")
    except HelixError as error:
        if error.code != "not_found":
            return f"Its old token is still valid. {error} Then run `helix agents delete-token {record['id']}`."
    return ""


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
